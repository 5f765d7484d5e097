"""The scales on which y may be linear, with Gaussian noise."""

from dataclasses import dataclass

import numpy as np

from corrsel._support.types import Array

# How far below y's least value a logarithm's origin may lie, in distances from there to the median.
# These fit lognormal laws whose logarithm has a standard deviation from 0.1 to 3.
_SHIFTS = 3.0 ** np.arange(1, -8, -1)
# In median distances from the median: where heavy tails begin, and where only a slip can lie.
_BENDS = (2, 30)


@dataclass(frozen=True)
class Scale:
    """y itself. Every scale is increasing."""

    def forward(self, y: Array) -> Array:
        return y

    def inverse(self, values: Array) -> Array:
        return values

    def slopes(self, y: Array) -> Array:
        """The change in y for a unit on this scale."""
        return np.ones(len(y))

    def __str__(self) -> str:
        return "y"


@dataclass(frozen=True)
class Logarithm(Scale):
    origin: float
    sign: float  # -1 for a y that is skewed to the left

    def forward(self, y: Array) -> Array:
        return self.sign * np.log(self.slopes(y))

    def inverse(self, values: Array) -> Array:
        return self.origin + self.sign * np.exp(self.sign * values)

    def slopes(self, y: Array) -> Array:
        return self.sign * (y - self.origin)

    def __str__(self) -> str:
        if self.sign < 0:
            return f"-log({self.origin:.4g} - y)"
        return f"log({_less(self.origin)})"


@dataclass(frozen=True)
class Arcsinh(Scale):
    """Linear near the origin, and logarithmic in both tails."""

    origin: float
    bend: float

    def forward(self, y: Array) -> Array:
        return np.arcsinh((y - self.origin) / self.bend)

    def inverse(self, values: Array) -> Array:
        return self.origin + self.bend * np.sinh(values)

    def slopes(self, y: Array) -> Array:
        return np.hypot(y - self.origin, self.bend)

    def __str__(self) -> str:
        return f"asinh(({_less(self.origin)})/{self.bend:.4g})"


def list_scales(y: Array) -> list[Scale]:
    """y's own first. All but the plain logarithm move with y's origin, unit and sign."""
    ordered = np.sort(y)
    low, median, high = _quantiles(ordered, 0.1, 0.5, 0.9)
    (spread,) = _quantiles(np.sort(np.abs(y - median)), 0.5)
    # The deciles tell the skew, as one wild row could turn the third moment.
    skew = (low + high) / 2 - median
    sign = float(np.sign(skew if abs(skew) > 1e-9 * spread else y.mean() - median) or 1)
    ordered = sign * ordered[:: int(sign)]
    least, reach = ordered[0], sign * median - ordered[0]
    # An origin much nearer to the least value than its neighbours are would gain from that value's
    # slope alone, and more so where many rows share it.
    ties = int(np.count_nonzero(ordered == least))
    nearest = (ordered[min(2 * ties, len(y)) - 1] - least) / 4
    shifts = [shift for shift in _SHIFTS * reach if shift >= nearest and least - shift < least]
    scales = [Scale(), *(Logarithm(sign * float(least - shift), sign) for shift in shifts)]
    if 0 < least < _SHIFTS[0] * reach:
        scales.append(Logarithm(0, sign))
    return scales + [Arcsinh(median, bend * spread) for bend in _BENDS if spread > 0]


def _quantiles(ordered: Array, *levels: float) -> list[float]:
    places = np.arange(len(ordered))
    return np.interp(np.array(levels) * places[-1], places, ordered).tolist()


def _less(origin: float) -> str:
    return f"y {'-' if origin > 0 else '+'} {abs(origin):.4g}" if origin else "y"
