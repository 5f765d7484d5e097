"""Which of 4088 genes go with riboflavin production, in 71 samples of Bacillus subtilis?"""

import matplotlib.pyplot as plt
from sklearn.model_selection import RepeatedKFold, cross_val_score

import corrsel

X, y = corrsel.datasets.load("riboflavin")
gcs = corrsel.GCSRegression().fit(X, y)
stability = corrsel.StabilitySelection().fit(X, y)
print(f"Threshold {gcs.r2_threshold_}, PFER {stability.pfer_:.2f}. {gcs.noise_}")
print(gcs.summary(runners_up=2).drop(columns=["copies", "noise"]).round(2).to_string(), end="\n\n")
print(corrsel.compare([gcs, stability, corrsel.PCSimple().fit(X, y)]).to_string(), end="\n\n")
r2 = cross_val_score(gcs, X, y, cv=RepeatedKFold(n_splits=5, n_repeats=10, random_state=0))
print(f"Held-out R2 over {len(r2)} folds: mean {r2.mean():.2f}, standard deviation {r2.std():.2f}")
figure, axes = plt.subplots(1, 3, figsize=(14, 4.4), layout="constrained")
corrsel.plot.path(gcs, ax=axes[0])
corrsel.plot.correlations(gcs, X, stand_ins=1, ax=axes[1])
corrsel.plot.evidence(stability, runners_up=10, ax=axes[2])
figure.savefig("riboflavin.png", dpi=120)
