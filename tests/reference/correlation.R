# Reference values for the correlations and the matrix.
# From this folder: Rscript correlation.R   (needs e1071 and jsonlite)
library(jsonlite)
set.seed(12)
methods <- c("pearson", "spearman", "kendall")
sides <- c("two.sided", "less", "greater")
each <- function(names, work) sapply(names, work, simplify = FALSE)

# cor.test's own p-values: exact where `exact` is true, else by t or the normal.
tested <- function(x, y, exact, methods) {
  list(x = x, y = y, exact = exact, methods = each(methods, function(method) {
    test <- function(side) cor.test(x, y, side, method, exact)
    list(r = cor(x, y, method = method), p = sapply(sides, function(side) test(side)$p.value))
  }))
}

# With ties R has no exact test, so every order of y is tried.
enumerated <- function(x, y) {
  orders <- e1071::permutations(length(x))
  list(x = x, y = y, exact = TRUE, methods = each(methods[-1], function(method) {
    r <- cor(x, y, method = method)
    all <- apply(orders, 1, function(order) cor(x, y[order], method = method))
    list(r = r, p = c(
      mean(abs(all) >= abs(r) - 1e-9), mean(all <= r + 1e-9), mean(all >= r - 1e-9)
    ))
  }))
}

fisher <- function(r, variance) tanh(atanh(r) + qnorm(c(0.05, 0.95)) * sqrt(variance))
intervals <- function(x, y) {
  n <- length(x)
  rho <- cor(x, y, method = "spearman")
  list(
    pearson = cor.test(x, y, conf.level = 0.9)$conf.int,
    spearman = fisher(rho, (1 + rho^2 / 2) / (n - 3)),
    kendall = fisher(cor(x, y, method = "kendall"), 0.437 / (n - 4))
  )
}

partial <- function(x, y, z, method) {
  inverse <- solve(cor(cbind(x, y, z), method = method))
  r <- -inverse[1, 2] / sqrt(inverse[1, 1] * inverse[2, 2])
  if (method == "kendall") return(list(r = r))
  scale <- if (method == "spearman") rank else identity
  p <- summary(lm(scale(y) ~ scale(x) + scale(z)))$coefficients[2, 4]
  spread <- if (method == "spearman") 1 + r^2 / 2 else 1
  list(r = r, p = p, interval = fisher(r, spread / (length(x) - 4)))
}

cells <- function(data, method) {
  tests <- combn(names(data), 2, simplify = FALSE, function(pair) {
    cor.test(data[[pair[1]]], data[[pair[2]]], method = method, exact = FALSE)
  })
  p <- sapply(tests, `[[`, "p.value")
  list(r = unname(sapply(tests, `[[`, "estimate")), p = p, holm = p.adjust(p, "holm"))
}

z <- round(rnorm(60), 1)
x <- round(z + rnorm(60), 1)
y <- round(z - 0.3 * x + rnorm(60), 1)
u <- round(rnorm(40), 5)
v <- round(0.4 * u + rnorm(40), 5)
data <- data.frame(x, y, z, w = round(rnorm(60), 2), s = round(exp(x), 2))
data$x[c(3, 9, 20)] <- NA
data$y[c(9, 41)] <- NA
write_json(list(
  tests = list(
    ties = tested(x, y, FALSE, methods), no_ties = tested(u, v, FALSE, methods),
    nine = tested(u[1:9], v[1:9], TRUE, methods), forty = tested(u, v, TRUE, "kendall"),
    tied_x = enumerated(c(1, 1, 2, 3, 3, 3, 4), c(2, 1, 5, 3, 7, 4, 6)),
    tied_both = enumerated(c(1, 1, 1, 1, 2, 3, 3, 4), c(3, 3, 2, 3, 3, 1, 2, 1))
  ),
  x = x, y = y, z = z, intervals = intervals(x, y),
  partial = each(methods, function(method) partial(x, y, z, method)),
  table = as.list(data), matrix = each(methods, function(method) cells(data, method))
), "correlation.json", digits = NA, auto_unbox = TRUE, na = "null")
