"""Everyday tasks, on a simulated study. The manual's page of tasks shows each cell."""

# %% Study
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline

import corrsel

expression, y, _ = corrsel.datasets.make_block(n_samples=120, n_features=500, correlation=0.5)
genes = pd.DataFrame(expression).add_prefix("gene")
rng = np.random.default_rng(0)
clinical = pd.DataFrame({"age": rng.normal(50, 10, 120), "batch": rng.choice(list("ABC"), 120)})
y += 0.1 * clinical["age"].to_numpy()

# %% Covariates
adjust = ["age", "batch"]
X = genes.join(clinical)
model = corrsel.GCSRegression(covariates=adjust).fit(X, y)
print(model.summary(), model.level_effects_["batch"], sep="\n")

# %% Weights
weights = np.where(clinical["batch"] == "C", 0.5, 1)
factors = {"gene7": 0.5, "gene8": np.inf}  # favour one gene and exclude another
corrsel.PenalizedRegression(penalty_factor=factors).fit(genes, y, sample_weight=weights)

# %% Prediction error
folds = KFold(5, shuffle=True, random_state=0)
print(cross_val_score(model, X, y, cv=folds, scoring="r2").mean())

# %% Tuning
subjects = np.arange(120) // 2  # two samples each
tuned = corrsel.PenalizedRegression(criterion="cv", cv=GroupKFold(5), one_standard_error=True)
print(tuned.fit(genes, y, groups=subjects).tuning_table().query("chosen"))

# %% Probabilities
bayes = corrsel.SpikeSlabRegression(covariates=adjust).fit(X, y)
print(bayes.signals(fdr=0.1), bayes.noise_, bayes.predict_interval(X[:3]), sep="\n")

# %% Agreement
stable = corrsel.StabilitySelection(corrsel.PenalizedRegression("mcp"), covariates=adjust)
other = corrsel.StabilitySelection(Lasso(alpha=0.3), q=10, covariates=adjust)
print(corrsel.compare({"GCS": model, "MCP": stable.fit(X, y), "Lasso": other.fit(X, y)}))

# %% Pipelines
impute = make_column_transformer(
    (SimpleImputer(), genes.columns), remainder="passthrough", verbose_feature_names_out=False
)
pipeline = make_pipeline(impute, corrsel.GCSRegression(covariates=adjust))
pipeline.set_output(transform="pandas")  # carries the names from step to step
search = GridSearchCV(pipeline, {"gcsregression__penalty": ["lasso", "mcp"]}, cv=folds)
print(search.fit(X, y).best_estimator_[-1].summary())

# %% Figures
ax = corrsel.plot.tuning(model)
ax.figure.savefig("tuning.pdf")

# %% Large matrices
corrsel.GCSRegression(screen=200, n_components=20, n_jobs=2, verbose=True).fit(genes, y)

# %% End
