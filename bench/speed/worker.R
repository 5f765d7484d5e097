# Time one of the R peers. runner.py has the protocol.

arguments <- as.list(commandArgs(trailingOnly = TRUE))
names(arguments) <- c("folder", "call", "penalty", "min_runs", "min_seconds", "order")
setwd(arguments$folder)

read_doubles <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read_doubles("y")
X <- matrix(read_doubles("X"), nrow = length(y))
alphas <- read_doubles("alphas")

glmnet_path <- function() {
  # The data are standardised already. Given its own alphas, glmnet does not stop early.
  glmnet::glmnet(X, y, lambda = alphas, standardize = FALSE, intercept = FALSE)
}

glmnet_binomial <- function() {
  glmnet::glmnet(X, y, family = "binomial", lambda = alphas, standardize = FALSE)
}

glmnet_cox <- function() {
  outcome <- cbind(time = abs(y), status = y > 0)
  glmnet::glmnet(X, outcome, "cox", lambda = alphas, standardize = FALSE, cox.ties = "efron")
}

stabsel <- function() {
  stabs::stabsel(X, y, fitfun = stabs::glmnet.lasso, q = 10, cutoff = 0.6, papply = lapply)
}

# The least that GCS would cost in R: its lower set, and a path for each of the paper's thresholds.
stabsel_and_paths <- function() {
  stabsel()
  for (threshold in 1:7) glmnet_path()
}

susie <- function() susieR::susie(X, y)

timed <- match.fun(arguments$call)
set.seed(0)
fit <- timed() # Loads and compiles, so it is not timed.
if (inherits(fit, "glmnet")) writeBin(as.vector(as.matrix(fit$beta)), "coef")

seconds <- numeric()
while (length(seconds) < as.numeric(arguments$min_runs) ||
  sum(seconds) < as.numeric(arguments$min_seconds)) {
  start <- Sys.time()
  timed()
  seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
}
writeBin(seconds, "seconds")
