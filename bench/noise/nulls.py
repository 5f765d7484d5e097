"""Data in which no column drives y, so that the right selection is empty.

A case takes a random generator, and returns X, y and perhaps the sample weights.
"""

import numpy as np

from bench.accuracy.designs import matrix


def _rare_variants(rng, n=200, p=1500):
    return rng.binomial(2, rng.uniform(0.003, 0.05, p), (n, p))


def _regress_out(covariates, data):
    design = np.column_stack([np.ones(len(data)), covariates])
    return data - design @ np.linalg.lstsq(design, data, rcond=None)[0]


def raw_intensities(rng):
    genes = rng.permutation(matrix("chowdary").T)[:3000].T
    return genes[:, 1:], rng.permutation(genes[:, 0])


def counts(rng):
    means = rng.lognormal(0, 1.5, 1500)
    return rng.geometric(1 / (1 + means), (100, 1500)) - 1, rng.lognormal(size=100)


def rare_variants_skewed_y(rng):
    return _rare_variants(rng), rng.lognormal(size=200)


def rare_variants_heavy_tails(rng):
    return _rare_variants(rng), rng.standard_t(3, 200)


def rare_variants_few_cases(rng):
    return _rare_variants(rng), rng.binomial(1, 0.08, 200)


def survey_weights(rng):
    return rng.normal(size=(100, 1500)), rng.normal(size=100), rng.lognormal(size=100)


def noisy_batch(rng):
    data = rng.normal(size=(100, 1501))
    data[:20] *= 3
    return data[:, 1:], data[:, 0]


def three_samples_a_patient(rng):
    data = rng.normal(size=(35, 1501)).repeat(3, axis=0) + rng.normal(0, 0.5, (105, 1501))
    return data[:, 1:], data[:, 0]


def two_ancestries(rng):
    frequencies = np.clip(rng.uniform(0.2, 0.8, 500) + rng.normal(0, 0.15, (2, 500)), 0.02, 0.98)
    ancestry = np.repeat([0, 1], 100)
    return rng.binomial(2, frequencies[ancestry]), rng.normal(ancestry)


def covariates_regressed_out(rng):
    data = np.column_stack([rng.normal(size=70), rng.binomial(2, 0.3, (70, 500))])
    data = _regress_out(rng.normal(size=(70, 25)), data)
    return data[:, 1:], data[:, 0]


def few_columns(rng):
    return rng.normal(size=(1000, 20)), rng.normal(size=1000)


def single_cell_counts(rng):
    counts = rng.poisson(rng.lognormal(-2, 1, 1200), (150, 1200))
    return counts, rng.binomial(1, 0.3, 150) * rng.lognormal(size=150)


def proportions_near_one(rng):
    return rng.beta(0.3, 3, (90, 1500)), rng.beta(6, 0.6, 90)


def very_heavy_tails(rng):
    return rng.standard_t(2, (120, 1000)), rng.standard_t(1.5, 120)


def bootstrap_sample(rng):
    data = rng.normal(size=(120, 801))[rng.integers(0, 120, 120)]
    return data[:, 1:], data[:, 0]


def five_batches(rng):
    data = rng.normal(0, 0.8, (5, 1001)).repeat(24, axis=0) + rng.normal(size=(120, 1001))
    return data[:, 1:], data[:, 0]


def siblings(rng):
    parents = rng.binomial(2, rng.uniform(0.1, 0.5, 1000), (2, 40, 1000)).repeat(4, axis=1)
    return rng.binomial(1, parents / 2).sum(axis=0), rng.normal(rng.normal(size=40).repeat(4))


def drifting_instrument(rng):
    drift = np.linspace(-1.5, 1.5, 100)
    return rng.normal(np.outer(drift, rng.normal(0, 0.5, 1200))), rng.normal(drift)


def rare_variants_count_y(rng):
    return _rare_variants(rng, 250, 1000), rng.negative_binomial(2, 0.5, 250)


def missing_value_codes(rng):
    y = rng.normal(25, 4, 104).round(1)
    y[rng.choice(104, 3, replace=False)] = -999
    return rng.permutation(matrix("chowdary").T)[:2000].T, y


def weighted_skewed_twins(rng):
    data = rng.normal(size=(60, 1001)).repeat(2, axis=0) + rng.normal(0, 0.4, (120, 1001))
    return np.exp(data[:, 1:]), np.exp(data[:, 0]), rng.gamma(2, size=120)


def components_removed_and_rounded(rng):
    X, y = rng.normal(size=(80, 900)), rng.normal(size=80)
    data = _regress_out(np.linalg.svd(X, full_matrices=False)[0][:, :20], np.column_stack([y, X]))
    return data[:, 1:].round(3), data[:, 0].round(3)


def detection_limit(rng):
    return rng.lognormal(size=(100, 1200)), np.maximum(rng.lognormal(size=100), 0.7)


DEVELOPED = [
    raw_intensities, counts, rare_variants_skewed_y, rare_variants_heavy_tails,
    rare_variants_few_cases, survey_weights, noisy_batch, three_samples_a_patient, two_ancestries,
    covariates_regressed_out, few_columns,
]  # fmt: skip
# Change nothing in corrsel on the evidence of these, unless they move up and others replace them.
HELD_OUT = [
    single_cell_counts, proportions_near_one, very_heavy_tails, bootstrap_sample, five_batches,
    siblings, drifting_instrument, rare_variants_count_y, missing_value_codes,
    weighted_skewed_twins, components_removed_and_rounded, detection_limit,
]  # fmt: skip
