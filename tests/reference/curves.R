# Reference values for the curves and for the comparison of groups.
# From this folder: Rscript curves.R   (needs jsonlite)
library(jsonlite)
set.seed(11)

models <- list(
  line = y ~ x, quadratic = y ~ x + I(x^2), exponential = log(y) ~ x,
  logarithmic = y ~ log(x), power = log(y) ~ log(x)
)

curve <- function(form, data, at) {
  back <- if (form %in% c("exponential", "power")) exp else identity
  fit <- lm(models[[form]], data, weights = w)
  # Each row is really left out and refitted, so this owes nothing to the leverage shortcut.
  misses <- sapply(seq_len(nrow(data)), function(row) {
    others <- lm(models[[form]], data[-row, ], weights = w)
    data$y[row] - back(predict(others, data[row, ]))
  })
  predicted <- function(kind) {
    back(predict(fit, data.frame(x = at), interval = kind, level = 0.9, weights = 2))
  }
  found <- summary(fit)
  list(
    coefficients = found$coefficients, intervals = confint(fit, level = 0.9),
    r_squared = found$r.squared, residual_sd = found$sigma, f = found$fstatistic[[1]],
    fitted = unname(back(fitted(fit))), loo_error = sqrt(weighted.mean(misses^2, data$w)),
    confidence = predicted("confidence"), prediction = predicted("prediction")
  )
}

curves <- function(x, y, w = 1) {
  data <- data.frame(x, y, w)
  at <- c(2.5, 14)
  c(as.list(data), list(at = at, forms = sapply(names(models), curve, data, at, simplify = FALSE)))
}

groups <- function(x, y, g, w = 1) {
  data <- data.frame(x, y, g, w)
  parallel <- lm(y ~ x + g, data, weights = w)
  test <- anova(parallel, lm(y ~ x * g, data, weights = w))
  c(as.list(data), list(
    f = test$F[2], df = c(test$Df[2], test$Res.Df[2]), p_value = test$`Pr(>F)`[2],
    common = unname(summary(parallel)$coefficients["x", ]), interval = confint(parallel)["x", ]
  ))
}

x <- round(runif(24, 0.5, 12), 2)
y <- round(2 * exp(0.25 * x + rnorm(24, 0, 0.2)), 3)
w <- round(runif(24, 0.5, 3), 1)
g <- rep(c("a", "b", "c"), 8)
z <- round(x * c(1, 1.4, 0.8) + rnorm(24), 2)
write_json(list(
  curves = list(
    growth = curves(x, y), weighted = curves(x, y, w),
    far_point = curves(c(1:7, 300), c(2.1, 2.9, 4.2, 4.8, 6.3, 6.9, 8.1, 40))
  ),
  groups = list(
    plain = groups(x, z, g), weighted = groups(x, z, g, w),
    degenerate = groups(c(x, 3, 3, 3, 5), c(z, 1, 2, 4, 9), c(g, "d", "d", "d", "e"))
  )
), "curves.json", digits = NA, auto_unbox = TRUE)
