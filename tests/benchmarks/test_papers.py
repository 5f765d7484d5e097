import numpy as np
import pytest

pytest.importorskip("sortedl1", reason="needs the 'bench' dependency group")

from bench.papers.criteria import SHORT, fit
from bench.papers.slope import choose
from corrsel import GCSRegression, PenalizedRegression
from corrsel.datasets import make_block
from helpers import reference


@pytest.mark.parametrize(("criterion", "bound"), [("bic", 30), ("evidence", None)])
@pytest.mark.parametrize(("n_signals", "signal"), [(0, 0), (5, 1), (25, 0.3)])
def test_the_scorer_for_slope_chooses_as_the_estimators_do(criterion, bound, n_signals, signal):
    for seed in range(4):
        X, y, _ = make_block(60, 150, n_signals, correlation=0.3, signal=signal, random_state=seed)
        whole = PenalizedRegression(criterion="bic", max_features=60).fit(X, y).path_
        supports = whole.coef.toarray().T != 0

        def path(size, supports=supports):
            return supports[np.maximum.accumulate(supports.sum(axis=1)) <= size]

        expected = PenalizedRegression(
            criterion=criterion, max_features=bound, noise="gaussian"
        ).fit(X, y)
        assert np.array_equal(choose(X, y, path, criterion, bound), expected.get_support())


def test_a_short_path_gives_the_least_bic_over_the_early_steps_of_every_threshold():
    thresholds = (0.5, 0.7, 0.9)
    for seed in range(4):
        X, y, _ = make_block(60, 150, random_state=seed)
        scores = {}
        for threshold in thresholds:
            model = GCSRegression(r2_threshold=threshold, criterion="bic", max_features=60)
            path = model.fit(X, y).path_
            for coef in path.coef.toarray().T[path.alphas >= 0.05 * path.alphas[0]]:
                support = np.flatnonzero(coef)
                rss = reference.least_squares_rss(X, y, support)
                scores[tuple(support)] = reference.ebic(rss, len(support), 60, 150, 0)
        chosen = fit(GCSRegression(r2_threshold=thresholds), SHORT, X, y, refit=True)
        assert tuple(np.flatnonzero(chosen.get_support())) == min(scores, key=scores.get)
