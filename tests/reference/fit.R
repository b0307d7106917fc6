# Run from the project's root: Rscript tests/reference/fit.R > tests/reference/fit.json
library(jsonlite)

describe <- function(name, weighted, through_origin, level) {
  data <- setNames(read.csv(file.path("examples", paste0(name, ".csv"))), c("x", "y"))
  weights <- if (weighted) 1 + (seq_len(nrow(data)) %% 3) else NULL
  model <- lm(if (through_origin) y ~ 0 + x else y ~ x, data, weights = weights)
  about <- summary(model)
  at <- data.frame(x = round(c(mean(data$x), 1.5 * max(data$x))))
  band <- function(kind) {
    unname(predict(model, at, interval = kind, level = level, weights = 1))
  }
  t_of_1 <- (coef(about)["x", 1] - 1) / coef(about)["x", 2]
  values <- list(
    df = model$df.residual, slope = coef(about)["x", 1], slope_se = coef(about)["x", 2],
    t = coef(about)["x", 3], p_value = coef(about)["x", 4],
    slope_interval = unname(confint(model, level = level)["x", ]),
    r_squared = about$r.squared, residual_sd = about$sigma, f = about$fstatistic[[1]],
    regression_ss = anova(model)[1, "Sum Sq"], residual_ss = anova(model)[2, "Sum Sq"]
  )
  if (!through_origin) values <- c(values, list(
    intercept = coef(about)[1, 1], intercept_se = coef(about)[1, 2],
    intercept_interval = unname(confint(model, level = level)[1, ])
  ))
  if (!weighted) values <- c(values, list(
    r = cor(data$x, data$y), covariance = cov(data$x, data$y),
    r_interval = c(cor.test(data$x, data$y, conf.level = level)$conf.int),
    mean_x = mean(data$x), mean_y = mean(data$y), sd_x = sd(data$x), sd_y = sd(data$y)
  ))
  list(
    name = name, weights = weights, through_origin = through_origin, level = level,
    values = values, at = at$x, mean = band("confidence"), new = band("prediction"),
    p_below_1 = pt(t_of_1, model$df.residual),
    p_above_1 = pt(t_of_1, model$df.residual, lower.tail = FALSE),
    residuals = unname(residuals(model))
  )
}

names <- c("five_points", "height_weight", "beer", "metacarpal", "prenatal_care", "hot_dogs")
cases <- c(
  lapply(names, describe, FALSE, FALSE, 0.95),
  list(
    describe("beer", TRUE, FALSE, 0.99),
    describe("hot_dogs", FALSE, TRUE, 0.9),
    describe("hot_dogs", TRUE, TRUE, 0.95)
  )
)
cat(toJSON(cases, auto_unbox = TRUE, digits = NA, null = "null", pretty = TRUE), "\n")
