# Each person's posterior mean weights, by bayesm with its default priors and one normal component.
# Reads rows of person, task, chosen and the features; writes one row of weights for each person.
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1], header = FALSE)
cards <- sum(rows[[1]] == rows[1, 1] & rows[[2]] == rows[1, 2])
people <- lapply(split(rows, rows[[1]]), function(own) {
  list(y = (which(own[[3]] == 1) - 1) %% cards + 1, X = as.matrix(own[, -(1:3)]))
})
set.seed(1)
invisible(capture.output(fit <- bayesm::rhierMnlRwMixture(
  Data = list(p = cards, lgtdata = unname(people)),
  Prior = list(ncomp = 1),
  Mcmc = list(R = 6000, keep = 6, nprint = 0)
)))
weights <- apply(fit$betadraw[, , 301:1000, drop = FALSE], c(1, 2), mean)
write.table(weights, arguments[2], sep = ",", row.names = FALSE, col.names = FALSE)
