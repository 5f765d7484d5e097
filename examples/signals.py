"""Signals along a genome and along a spectrum."""

import matplotlib.pyplot as plt

import corrsel

X, octane = corrsel.datasets.load("gasoline")
model = corrsel.SpikeSlabRegression().fit(X, octane)
print(model.signals(fdr=0.1).drop(columns="variables").round(2))
figure, axes = plt.subplots(1, 2, figsize=(11, 3.4), width_ratios=(2, 1), layout="constrained")
corrsel.plot.signals(model, corrsel.datasets.positions("gasoline"), fdr=0.1, ax=axes[0])
axes[0].set_xlabel("Wavelength (nm)")
corrsel.plot.effects(model, fdr=0.1, standardize=True, ax=axes[1])
figure.savefig("signals-gasoline.png", dpi=120)

markers, traits = corrsel.datasets.load("mice")
adjust = ["GENDER", "Biochem.Date.Season", "cage"]
mice = traits.dropna(subset=["Biochem.HDL", *adjust])
model = corrsel.SpikeSlabRegression(covariates=adjust, n_jobs=-1)
model.fit(mice[adjust].join(markers), mice["Biochem.HDL"])
print(model.noise_, model.signals().drop(columns="variables").round(2), sep="\n")
ax = corrsel.plot.signals(model, corrsel.datasets.positions("mice"))
ax.figure.savefig("signals-mice.png", dpi=120)
