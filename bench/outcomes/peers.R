# Arguments: the peer, the family, the number of rows, and files of doubles. Each holds the time, the
# label or event, a mark for the rows to train on, and then X. It is replaced by the seconds taken
# and then by selections, one value a column, or by the linear predictors if any rows are held out.

arguments <- commandArgs(trailingOnly = TRUE)
family <- arguments[2]
invisible(suppressMessages(loadNamespace(arguments[1])))

glmnet <- function(X, y, new) {
  # On more rows the end of its usual Cox grid takes minutes, and holds only larger models.
  last <- if (family == "cox" && nrow(X) > 200) 0.1 else 0.01
  fit <- suppressWarnings(glmnet::cv.glmnet(X, y, family = family, lambda.min.ratio = last))
  if (nrow(new) > 0) return(predict(fit, new, s = "lambda.min"))
  sapply(c("lambda.min", "lambda.1se"), function(s) tail(as.numeric(coef(fit, s = s)), ncol(X)) != 0)
}

# It fits least squares only: to the labels, or to the martingale residuals.
susieR <- function(X, y, new) {
  if (family == "cox") y <- residuals(survival::coxph(y ~ 1))
  fit <- suppressMessages(susieR::susie(X, y))
  leads <- apply(fit$alpha, 1, which.max)
  mark <- function(columns) seq_along(fit$pip) %in% columns
  c(fit$pip >= 0.5, mark(leads[fit$sets$cs_index]), mark(leads[fit$V > 1e-9]))
}

for (file in arguments[-(1:3)]) {
  data <- matrix(readBin(file, "double", file.size(file) / 8), nrow = as.integer(arguments[3]))
  train <- data[, 3] == 1
  X <- data[, -(1:3)]
  y <- if (family == "cox") survival::Surv(data[train, 1], data[train, 2]) else data[train, 2]
  set.seed(0)
  start <- proc.time()
  result <- get(arguments[1])(X[train, ], y, X[!train, , drop = FALSE])
  writeBin(c(sum((proc.time() - start)[1:2]), as.numeric(result)), file)
}
