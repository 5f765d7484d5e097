"""Find five signals among 1000 correlated variables, from 100 samples."""

import corrsel

X, y, true_coef = corrsel.datasets.make_block(n_samples=100, n_features=1000, correlation=0.5)
model = corrsel.GCSRegression().fit(X, y)

print(model.summary(runners_up=2).round(2).to_string())
print("True signals:", true_coef.nonzero()[0], "Selected:", model.get_support(indices=True))
assert corrsel.metrics.f1(true_coef, model.coef_) == 1
