# Writes r_fits.json: simulated data, and R's unpenalised fits to them.
library(survival)
set.seed(1)
n <- 40
X <- matrix(round(rnorm(n * 3), 2), n)
predictor <- drop(X %*% c(1, -0.7, 0))
label <- rbinom(n, 1, plogis(predictor - 0.5))
time <- pmin(ceiling(4 * rexp(n, exp(predictor))), 9)
event <- rbinom(n, 1, 0.75)
stratum <- sample(3, n, replace = TRUE)
weight <- sample(c(0.5, 1, 2.25), n, replace = TRUE)

logistic <- function(formula, w) {
  fit <- glm(formula, quasibinomial, weights = w, control = list(epsilon = 1e-14))
  c(coef(fit), deviance(fit))
}
cox <- function(formula, w) {
  control <- coxph.control(eps = 1e-13, toler.chol = 1e-14)
  fit <- coxph(formula, weights = w, robust = FALSE, control = control)
  c(coef(fit), 2 * diff(fit$loglik), sqrt(diag(vcov(fit))))
}
w <- rep(1, n)
values <- list(
  X = X, label = label, time = time, event = event, stratum = stratum, weight = weight,
  logistic = logistic(label ~ X, w), cox = cox(Surv(time, event) ~ X, w),
  logistic_without_intercept = logistic(label ~ X - 1, w),
  cox_with_strata = cox(Surv(time, event) ~ X + strata(stratum), w)
)
w <- weight
values$weighted_logistic <- logistic(label ~ X, w)
values$weighted_cox_with_strata <- cox(Surv(time, event) ~ X + strata(stratum), w)
lines <- sprintf('"%s": [%s]', names(values), sapply(values, function(v) toString(signif(v, 12))))
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "r_fits.json")
