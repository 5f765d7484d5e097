"""Where the sampler looks: its starts, and the columns that it sees."""

from collections.abc import Sequence

import numpy as np

from corrsel._model.criteria import best_support
from corrsel._prepare.columns import residualise
from corrsel._prepare.prepared import Prepared, Response
from corrsel._prepare.spectrum import decompose
from corrsel._propose.priors import max_size, residual_variances
from corrsel._propose.solver import Regression, deep_grid
from corrsel._support.types import Array, Indices

_LARGEST_START = 100
# Beyond this many candidates the sampler sees only a pool of about half as many.
MOST_COLUMNS = 20_000


def penalised_starts(prepared: Prepared, regression: Regression) -> list[Indices]:
    """The Lasso, MCP and SPAC supports under a lenient EBIC, as chains shed columns with ease."""
    plain = np.where(prepared.is_eligible, prepared.design.norms, np.inf)
    spac = plain / np.sqrt(residual_variances(prepared))
    grid = deep_grid(prepared, min(max_size(prepared), prepared.dof // 3 + 1, _LARGEST_START))
    problems = ("lasso", plain), ("mcp", plain), ("lasso", spac)
    paths = (regression.refitted(penalty, factors, grid) for penalty, factors in problems)
    return [best_support(path, prepared.n, len(prepared.eligible), gamma=0.5) for path in paths]


def pool(prepared: Prepared, response: Response, supports: Sequence[Indices]) -> Indices:
    """The supports' members, and the columns that could best join them or take a member's place."""
    members = np.unique(np.concatenate(supports))
    residuals = [response.values]
    for turn, support in enumerate(supports):
        for kept in support, np.delete(support, [turn % len(support)] if len(support) else []):
            residuals.append(residualise(prepared.design, kept, response.values)[0])
    vectors = np.column_stack(residuals)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=0), np.finfo(float).tiny)
    products = prepared.design.multiply(vectors)
    columns = prepared.eligible
    gains = np.abs(products, out=products).max(axis=1)[columns] / prepared.design.norms[columns]
    rankings = (
        (gains, MOST_COLUMNS // 4),
        (np.abs(response.correlations[columns]), MOST_COLUMNS // 20),
        (_decorrelated_scores(prepared, response)[columns], MOST_COLUMNS // 4),
        (residual_variances(prepared)[columns], MOST_COLUMNS // 40),
    )
    best = [columns[np.argpartition(-scores, count)[:count]] for scores, count in rankings]
    return np.unique(np.concatenate([members, *best]))


def _decorrelated_scores(prepared: Prepared, response: Response) -> Array:
    """Correlations with y once shared factors, which would drown the signals, are damped."""
    spectrum = decompose(prepared)
    squares = spectrum.values**2
    products = spectrum.rotate(response.values) / (squares + np.median(squares)) @ spectrum.rotated
    scales = prepared.design.norms * np.sqrt(residual_variances(prepared))
    return np.abs(products) / np.where(prepared.is_eligible, scales, 1)


def arrange(prepared: Prepared, response: Response, columns: Indices) -> tuple[Indices, Array]:
    """Order the columns and give them signs, in a way that moving or negating any cannot change.

    The most correlated with y leads, and the signs align its clear correlates with it. The rest
    follow X's first principal component: a chance correlation with the leader would leak y.
    """
    columns = columns[np.argsort(-np.abs(response.correlations[columns]).round(12), kind="stable")]
    leader = prepared.design.columns(columns[:1])[:, 0]
    leader *= np.copysign(1, response.correlations[columns[0]])
    with_leader = Response(leader, leader, 0, prepared.design).correlations[columns]
    loadings = decompose(prepared).rotated[0, columns]
    fallback = loadings * np.copysign(1, loadings[0] * with_leader[0])
    is_clear = np.abs(with_leader) >= min(3 / np.sqrt(prepared.dof), 0.9)
    return columns, np.copysign(1, np.where(is_clear, with_leader, fallback))
