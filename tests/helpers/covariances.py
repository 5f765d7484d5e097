"""Population covariances, written out in full."""

import numpy as np


def exchangeable_covariance(n_features, n_signals, correlations):
    among_signals, between, among_others = correlations
    covariance = np.full((n_features, n_features), float(between))
    covariance[:n_signals, :n_signals] = among_signals
    covariance[n_signals:, n_signals:] = among_others
    np.fill_diagonal(covariance, 1)
    return covariance
