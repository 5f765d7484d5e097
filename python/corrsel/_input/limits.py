"""Size limits, checked before anything is allocated."""

import math

MAX_CELLS = 10**9
MAX_DECOMPOSITION = 10_000
MAX_ALPHAS = 100_000
MAX_PAIRS = 10_000


def check_cells(name: str, shape: tuple[int, ...]) -> None:
    cells = math.prod(map(int, shape))
    if cells > MAX_CELLS:
        raise ValueError(
            f"{name} has shape {shape}, which is {8 * cells / 1e9:,.0f} GB as dense float64; the "
            f"limit is {MAX_CELLS:,} entries. Narrow it first, for instance with SureScreening "
            "on blocks of columns."
        )


def check_decomposition(size: int, cure: str) -> None:
    if size > MAX_DECOMPOSITION:
        raise ValueError(
            f"This needs the decomposition of a {size:,} x {size:,} matrix; the limit is "
            f"{MAX_DECOMPOSITION:,} x {MAX_DECOMPOSITION:,}. {cure}"
        )
