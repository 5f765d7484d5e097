# Arguments: the number of effects, the number of rows, and files of doubles that hold y and then X.
# Each file is replaced by the probabilities, the leads of credible sets, the leads of effects, and
# then the members of each credible set.

arguments <- commandArgs(trailingOnly = TRUE)
effects <- as.integer(arguments[1])
n <- as.integer(arguments[2])

for (file in arguments[-(1:2)]) {
  data <- matrix(readBin(file, "double", file.size(file) / 8), nrow = n)
  fit <- suppressMessages(susieR::susie(data[, -1], data[, 1], L = effects))
  leads <- apply(fit$alpha, 1, which.max)
  mark <- function(columns) as.numeric(seq_along(fit$pip) %in% columns)
  writeBin(c(
    unname(fit$pip), mark(leads[fit$sets$cs_index]), mark(leads[fit$V > 1e-9]),
    unlist(lapply(fit$sets$cs, mark), use.names = FALSE)
  ), file)
}
