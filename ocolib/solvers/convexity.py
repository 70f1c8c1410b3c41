"""Catching a Python function that is not convex, or whose gradient is wrong.

Every lower bound rests on f(y) ≥ f(x) + <g(x), y - x>, and both tests here try that inequality.
"""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import scipy

from .._inputs import Array, Undefined, norm
from ..objectives.objective import Objective
from .bracket import Search

Cut = tuple[Array, float, Array]  # a point, and the value and a subgradient there

NOT_CONVEX = (
    "the losses must be convex (assumption A3), with true gradients, but a tangent passes above "
    "their sum: try gradient_error on them"
)
# Shares of the way from the best point to the edge, for each of four directions and its opposite.
# The close pair pins the gradient between two differences, and the small shares try the minimum.
SHARES = [(1, 0.4, 0.399, *small) for small in ((1e-1, 1e-4), (1e-2, 1e-6), (1e-3, 1e-8), (0.2,))]
LANCZOS_STEPS = 12


def check_cuts(search: Search, cuts: Sequence[Cut]) -> None:
    """Try the search's own tangents at its first and its best point. It calls no function."""
    for x, value, gradient in cuts:
        for y, level in ((search.best, search.least), cuts[0][:2]):
            size = abs(value) + abs(level) + abs(gradient).dot(abs(y - x))
            if value + gradient.dot(y - x) - level > 1e-5 * size + search.tolerance():
                raise ValueError(NOT_CONVEX)


@np.errstate(all="ignore")
def probe(search: Search, best: Array) -> None:
    """Try every pair among 40 points across the domain, where the search may never have been."""
    domain, points = search.domain, [search.start, best]
    ways = np.random.default_rng(0).normal(size=(4, domain.dim))
    with suppress(Undefined, np.linalg.LinAlgError):
        ways[-1] = _least_curved(search, ways[-1])
    for way, shares in zip(ways, SHARES):
        for sign in (1, -1):
            edge = domain.projection(best + sign * 2 * search.width / norm(way) * way)
            points += [best + share * (edge - best) for share in shares]
    found = []
    for point in points:
        with suppress(Undefined):
            if math.isfinite((one := _tangent_and_size(search.objective, point))[2]):
                found.append((point, *one))
    if not found:
        return
    x, values, gradients, sizes = map(np.array, zip(*found))
    # Entry (i, j) is how far the tangent at x_i passes above the value at x_j.
    rises, size = gradients @ (x - best).T, sizes + sizes[:, None]
    excess = rises - rises.diagonal()[:, None] - (values - values[:, None])
    excess -= 1e-12 * (size + sizes[0])
    for i, j in np.argwhere(excess > 0):  # a gradient may be a little inexact
        excess[i, j] -= 1e-5 * abs(gradients[i]).dot(abs(x[j] - x[i]))
    # A function may compute in single precision, but no rounding excuses 1e-3 of its range.
    if (excess > np.minimum(1e-6 * size, 1e-3 * np.ptp(values))).any():
        raise ValueError(NOT_CONVEX)
    i, j = np.unravel_index(excess.argmax(), excess.shape)
    if excess[i, j] > 0 and excess[i, j] > 100 * _roughness(search, x[i], x[j]):
        raise ValueError(NOT_CONVEX)


def _least_curved(search: Search, way: Array) -> Array:
    """A saddle curves down in few directions, which random ones miss. Lanczos's method finds one.

    The change of the gradient over a short step stands for the Hessian times that step.
    """
    projection, length = search.domain.projection, search.width / 100
    centre, steps, changes = search.start, [], []
    gradient = search.objective.tangent(centre)[1]
    for _ in range(min(len(way), LANCZOS_STEPS)):
        point = projection(centre + length / norm(way) * way)
        steps.append(point - centre)
        changes.append(search.objective.tangent(point)[1] - gradient)
        inverse = np.linalg.pinv(steps, rtol=1e-8)
        way = changes[-1] - changes[-1] @ inverse @ steps  # the part that is new
        if not 0 < norm(way) < math.inf:
            break
    basis = scipy.linalg.orth(np.transpose(steps), rcond=1e-8)
    hessian = basis.T @ inverse @ changes @ basis
    return basis @ np.linalg.eigh(hessian + hessian.T)[1][:, 0] if basis.size else np.ones(len(way))


def _roughness(search: Search, start: Array, end: Array) -> float:
    """The rounding seen along a segment: its largest fourth difference, or inf if it is flat."""
    values = [search.value(point) for point in np.linspace(start, end, 12)]
    return float(abs(np.diff(values, 4)).max()) if np.ptp(values) else math.inf


def _tangent_and_size(objective: Objective, x: Array) -> tuple[float, Array, float]:
    """The value, a subgradient, and Σ |f_t(x)| + <|g_t|, |x|>, which rounding is relative to."""
    value, gradient = objective.without_terms().tangent(x)
    size, steepness = abs(value) + objective.rounding(x) / np.finfo(float).eps, abs(gradient)
    for term in objective.terms:
        term_value, term_gradient = term.tangent(x)
        value, gradient = value + term_value, gradient + term_gradient
        size, steepness = size + abs(term_value), steepness + abs(term_gradient)
    return value, gradient, size + steepness.dot(abs(x))
