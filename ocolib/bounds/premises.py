"""Catching an α or a D, stated by the user, that would make a bound false."""

import numpy as np

from ..domains.regularisers import BaseRegulariser, Regulariser

DIRECTIONS = 4
SLACK = 1e-6  # of R's size, for rounding


def probe_constants(R: BaseRegulariser) -> None:
    """Try them between a middle point of the domain and its ends, in a few directions."""
    domain = R.domain
    if not isinstance(R, Regulariser) and type(domain).__module__.startswith("ocolib."):
        return  # the library worked them out
    ways = np.random.default_rng(0).normal(size=(DIRECTIONS, domain.dim))
    middle = domain.projection(np.zeros(domain.dim))
    ends = np.array([domain.minimise_linear(way) for way in (*ways, *-ways)])
    at_middle, at_ends = R.value(middle), np.array([R.value(end) for end in ends])
    halfway = np.array([R.value(point) for point in (ends + middle) / 2])
    values = np.array([at_middle, *at_ends, *halfway])
    if not np.isfinite(values).all():  # an end can round to just outside a logarithm's domain
        return
    slack = SLACK * abs(values).max()
    if (spread := np.ptp(values)) > R.D + slack:
        owner = "regulariser's" if isinstance(R, Regulariser) else "domain's"
        raise ValueError(
            f"the {owner} D must be at least max R - min R on the domain, but it is {R.D:g} and R "
            f"varies by {spread:g} or more"
        )
    # An α-strongly convex R sags below the middle of a chord by α/8 times its squared length.
    sags, squares = (at_middle + at_ends) / 2 - halfway, ((ends - middle) ** 2).sum(axis=1)
    if (is_flat := sags + slack < R.alpha * squares / 8).any():
        raise ValueError(
            f"the regulariser must be strongly convex with alpha = {R.alpha:g}, but on this domain "
            f"its alpha is at most {(8 * sags[is_flat] / squares[is_flat]).min():.3g}"
        )
