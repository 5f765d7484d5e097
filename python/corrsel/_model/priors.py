"""Every constant of the prior, with its reason. None depends on y, or was fitted to real data."""

import numpy as np
from scipy.special import gammaln

from corrsel._support.types import Array, Indices

# Each part of the noise is the textbook's with this probability, which leaves the model that is
# plain in all of the usual four parts about half of the prior.
PLAIN_SHARE = 0.85
# Under a family, related rows stand for this many parts, as the scale and variances cannot depart.
FAMILY_PARTS = 3
# Beyond a fifth of the rows, the wild ones are the shape of the noise, which a scale describes.
WILD_SHARE = 0.2
# A step of the sampler costs O(p * terms), and a sweep O(terms³).
MOST_COLUMNS, MOST_WILD_ROWS = 500, 200
# Under a family the wild rows are slips of the record. More of them are only a weaker effect.
MOST_SLIPS = 10
# A case or an event says a few bits, and naming one column among many takes ten. Larger models
# could only mimic a background.
CASES_A_COLUMN = 4

# The median number of variables. The law's tail is so heavy that hundreds stay plausible.
MEDIAN_SIZE = 4

# A width is an effect's expected squared z-score. Much below z = 3.5 an effect cannot be named
# among many columns, and belongs to the background. Steps of 3 lose less than 0.1 of log evidence,
# and the widest is that of an exact fit in float64.
WIDTHS = 12 * 3.0 ** np.arange(25)
# Effects mostly share a width, which the data then pin down. One in ten may have any other, so that
# a giant does not set the standard for the rest.
OWN_WIDTH = 0.1
# A z-score of 10, from which any study would name an effect.
CLEAR_WIDTH = 100
# Separated classes fit ever better as effects grow, so a family's widths end where the log odds or
# log hazard has this deviation, for a standard deviation of a column: that is certainty already.
WIDEST_EFFECT = 5

# A column that keeps less of its variance beside the other members is their near-copy, and is
# charged for it however usual that is in the design.
LEAST_USUAL_PIVOT = 0.25

# SPAC's presumption: a column weighs its residual variance to one of these powers. The first is no
# presumption, and has most of the prior. The last parts columns whose variances differ by a third.
POWERS = (0, 4, 16)
POWER_SHARES = (0.75, 0.1, 0.15)
# At least this share of the columns has the full weight. Or one unpredictable signal would make the
# presumption certain, and lend the few next in line a high probability that no data gave them.
FAVOURED_SHARE = 0.05
LOWEST_WEIGHT = 1e-8  # keeps every column within reach of float32


def log_option_priors(count: int, parts: int = 1) -> Array:
    """For one part of the noise, whose first option is the textbook's. It may stand for more."""
    plain = PLAIN_SHARE**parts
    return np.log(np.append(plain, np.full(count - 1, (1 - plain) / max(count - 1, 1))))


def log_shared_widths(widths: Array, noise_width: float) -> Array:
    """Flat in the width's logarithm from a clear effect up to one as large as the noise.

    So it serves any n. It falls away to either side, and above as a Cauchy law's tail does.
    """
    logs = -np.log1p(min(CLEAR_WIDTH, noise_width) / widths) - np.log1p(widths / noise_width) / 2
    return logs - np.logaddexp.reduce(logs)


def log_size_prior(sizes: Indices, median: float = MEDIAN_SIZE) -> Array:
    """P(size ≥ k) = median/(median + k): geometric, with a ratio that is itself unknown."""
    return np.log(median / (sizes + median) / (sizes + median + 1))


def log_size_credit(sizes: Indices, dof: int, rivals: int) -> Array:
    """Takes the size prior's place in the search for one model: (k + 1)³, from 50 samples.

    The best support has only a part of its size's probability, while the empty model has all of its
    own. Calibrated on Gaussian noise, from 30 x 100 to 1000 x 20: 3 is the largest whole power that
    leaves it empty about 19 times in 20. Few rows, or fewer than 20 columns, bear a lower one.
    """
    return 3 * min(dof / 50, rivals / 20, 1) * np.log1p(sizes)


def log_row_sets(n: int, most: int) -> Array:
    """Of one set of so many wild rows. Where there are any, there is most often just one."""
    sizes = np.arange(most + 1)
    some = np.log(1 - PLAIN_SHARE) + log_size_prior(sizes[:-1], median=1)
    return np.append(np.log(PLAIN_SHARE), some) - log_choose(n, sizes)


def log_slip_sets(n: int, most: int) -> Array:
    """Under a family, a study is expected to have one slip. So it is cheaper than a column."""
    return -np.arange(most + 1) * np.log(n)


def log_choose(total: int, sizes: Indices) -> Array:
    return gammaln(total + 1) - gammaln(sizes + 1) - gammaln(total - sizes + 1)
