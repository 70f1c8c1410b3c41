"""The regularisers R: one class for each, with all that solvers, rules and bounds ask of it."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._clarabel import cp
from .._inputs import Array, as_array, as_instance, as_real, frozen, row_norms
from ..objectives.cvxpy_function import CvxpyFunction
from .base import Domain, as_domain, as_member
from .polytopes import Simplex

TINY = 1e-300  # stands for 0 under a logarithm or a division


class BaseRegulariser(ABC):
    """An α-strongly convex R that varies by at most D on a domain.

    Users make one with no domain in mind. The library works with the copy that `on` returns.
    """

    alpha: float
    D: float
    domain: Domain
    start: Array | None = None
    is_euclidean = False  # whether R is ‖x - start‖²/2, which a quadratic objective can absorb

    def on(self, domain: Domain, start: ArrayLike | None = None) -> Self:
        """A copy for this domain, or a ValueError if R does not suit it.

        With `start`, the copy is the Bregman divergence of R from that point: R less its tangent
        there. It is as strongly convex as R, and is least at `start`.
        """
        fitted = copy.copy(self)
        fitted.domain = as_domain(domain)
        fitted.start = None if start is None else frozen(as_member(start, "start", domain))
        fitted._fit()
        return fitted

    @abstractmethod
    def _fit(self) -> None:
        """Work out whatever depends on `domain`."""

    @abstractmethod
    def value(self, x: Array) -> float:
        """R(x)."""

    @abstractmethod
    def tangent(self, x: Array) -> tuple[float, Array]:
        """R(x) and a subgradient."""

    @abstractmethod
    def expression(self, x: Any) -> Any:
        """R of a cvxpy expression."""

    def leader(self, gradient: Array, weight: float) -> Array | None:
        """The minimiser of <gradient, x> + weight · R(x), or None if it has no closed form."""
        return None


class Mirror(BaseRegulariser):
    """A regulariser whose mirror step has a closed form, as the mean step needs."""

    first: Array  # x_1, the minimiser of R
    max_divergence: float  # at least the Bregman divergence D_R(u, x_1), for each u in the domain

    @abstractmethod
    def mirror_step(self, steps: Array) -> tuple[Array, Array]:
        """For a step s, the minimiser x of D_R(x, x_1) - <s, x>, and ∇R(x) - ∇R(x_1).

        The Euclidean one also takes several steps at once, as the columns of a matrix.
        """

    @abstractmethod
    def gaps(self, slopes: Array, masses: Array, points: Array) -> Any:
        """The gaps of Algorithm N.2, summed over the ages k, from each age's v_k, μ_k and x_k.

        The Euclidean one also takes a row of masses for each of several learners.
        """


class Euclidean(Mirror):
    """R(x) = ‖x‖²/2, the default."""

    alpha, is_euclidean = 1.0, True

    def _fit(self) -> None:
        self.D, self.radius = self.domain.D, self.domain.reach
        self.first = self.domain.projection(np.zeros(self.domain.dim)) + 0.0  # never -0.0
        if self.start is not None:
            self.first, self.radius = self.start, self.domain.reach_from(self.start)
            self.D = self.radius**2 / 2
        self.max_divergence = self.radius**2 / 2

    def value(self, x: Array) -> float:
        moved = self._from_start(x)
        return float(moved.dot(moved)) / 2

    def tangent(self, x: Array) -> tuple[float, Array]:
        return self.value(x), self._from_start(x)

    def expression(self, x: Any) -> Any:
        return cp.sum_squares(self._from_start(x)) / 2

    def leader(self, gradient: Array, weight: float) -> Array:
        step = gradient / -weight
        return self.domain.projection(step if self.start is None else self.start + step)

    def _from_start(self, x: Any) -> Any:
        return x if self.start is None else x - self.start

    def mirror_step(self, steps: Array) -> tuple[Array, Array]:
        if steps.ndim == 1:
            point = self.domain.projection(steps + self.first)
            return point, point - self.first
        points = self.domain.project_rows(steps.T + self.first)
        return points.T, (points - self.first).T

    def gaps(self, slopes: Array, masses: Array, points: Array) -> Any:
        """Σ_k min(‖v_k‖²/(2μ_k), 2r‖v_k‖), where r is `radius`."""
        sizes = row_norms(slopes)
        return (sizes / np.maximum(masses, sizes / (4 * self.radius) + TINY)).dot(sizes) / 2


class Entropy(Mirror):
    """R(x) = Σ x_i ln x_i on a `Simplex`, in closed form: FTRL plays exponential weights.

    It is 1-strongly convex in the 1-norm, and varies by D = ln dim. The bounds then take L in that
    norm, which `lipschitz` gives.

    Examples
    --------
    >>> import numpy as np
    >>> import ocolib as oco
    >>> learner = oco.FTRL(oco.FiniteMemory(1), oco.Simplex(2), 1, oco.Entropy())
    >>> learner.observe(oco.LinearLoss([np.log(3), 0]))
    >>> learner.decide().round(9).tolist()
    [0.25, 0.75]
    """

    alpha = 1.0

    def __repr__(self) -> str:
        return "Entropy()"

    def lipschitz(self, memory: Any, gradient: ArrayLike) -> float:
        """The Lipschitz constant of a linear loss, in the norm of this regulariser's bounds.

        Parameters
        ----------
        memory : Memory
            The memory of the game.
        gradient : array_like, shaped like the history
            The gradient of the loss.

        Returns
        -------
        float
            L, with each slot counted by its largest entry. Where the memory has matrices, its
            capacity holds in the Euclidean norm only, and so L is `memory.dual_norm(gradient)`.

        Examples
        --------
        >>> import ocolib as oco
        >>> oco.Entropy().lipschitz(oco.FiniteMemory(2), [[3, 3, -1], [0, -4, 4]])
        5.0
        """
        slots = as_array(gradient, "gradient")
        if memory.has_scalar_blocks:
            is_one_slot = slots.ndim < 2 or slots.shape[1] == 1
            slots = abs(slots.reshape(1, -1) if is_one_slot else slots).max(axis=1, keepdims=True)
        return float(memory.dual_norm(slots))

    def _fit(self) -> None:
        dim = as_instance(self.domain, "domain", Simplex, "a Simplex, for Entropy()").dim
        self.first = np.full(dim, 1 / dim)
        self.D = self.max_divergence = math.log(dim)
        self._log_prior = np.zeros(dim)
        if self.start is not None:
            if not self.start.min() > 0:
                raise ValueError("start must be above 0 in each entry, or Entropy() cannot move it")
            self.first, self._log_prior = self.start, np.log(self.start)
            self.D = self.max_divergence = -float(self._log_prior.min())

    def value(self, x: Array) -> float:
        return float(x.dot(np.log(x + TINY) - self._log_prior))

    def tangent(self, x: Array) -> tuple[float, Array]:
        return self.value(x), np.log(x + TINY) - self._log_prior + 1

    def expression(self, x: Any) -> Any:
        return -cp.sum(cp.entr(x)) - self._log_prior @ x

    def leader(self, gradient: Array, weight: float) -> Array:
        if self.start is not None:
            gradient = gradient - weight * self._log_prior
        shares = gradient[gradient.argmin()] - gradient
        shares /= weight
        np.exp(shares, out=shares)
        shares *= 1 / shares.sum()
        return shares

    def mirror_step(self, steps: Array) -> tuple[Array, Array]:
        logarithms = steps - steps.max()  # a constant in ∇R does nothing on the simplex
        shares = np.exp(logarithms + self._log_prior)
        return shares / shares.sum(), logarithms

    def gaps(self, slopes: Array, masses: Array, points: Array) -> Any:
        """Σ_k <v_k, x_k> + μ_k ln <x_k, exp(-v_k/μ_k)>, which is the gap exactly."""
        slopes = slopes - slopes.min(axis=1, keepdims=True)
        # The floors stop an overflow and a log of 0. They leave the gap in its permitted range.
        ratios = slopes / np.maximum(masses[:, None], 1e-200 * slopes + TINY)
        mixed = np.log(np.vecdot(points, np.exp(-ratios)) + TINY)
        return max(float(np.vdot(slopes, points) + mixed.dot(masses)), 0.0)


class Regulariser(BaseRegulariser):
    """Your own R, written in cvxpy. Each round of FTRL then costs a solve.

    The library checks that R is convex. A bound also tries α and D at a few points.

    Parameters
    ----------
    function : callable
        Takes x, a cvxpy expression of shape (dim,), to the scalar expression R(x).
    alpha : float
        α > 0 such that R is α-strongly convex in the Euclidean norm.
    D : float
        At least max R - min R on the domain.

    Examples
    --------
    >>> import cvxpy as cp
    >>> import math
    >>> import ocolib as oco
    >>> entropy = oco.Regulariser(lambda x: -cp.sum(cp.entr(x)), alpha=1, D=math.log(3))
    """

    def __init__(self, function: Callable[[Any], Any], alpha: float, D: float) -> None:
        if not callable(function):
            raise ValueError(f"function must take x to a cvxpy expression; got {function!r:.80}")
        self.function = function
        self.alpha = as_real(alpha, "alpha", above=0)
        self.D = as_real(D, "D", at_least=0)

    def _fit(self) -> None:
        dim = self.domain.dim
        given = f"a vector of length {dim}"
        self._traced = CvxpyFunction(self.function, (dim,), "the regulariser", given)
        if self.start is not None:
            start, function = self.start, self._traced.expression
            gradient = self._traced.tangent(start.copy())[1]
            self.D += float(gradient.dot(start - self.domain.minimise_linear(gradient)))
            self._traced = CvxpyFunction(
                lambda x: function(x) - gradient @ (x - start), (dim,), "the regulariser", given
            )
        self.function = self._traced.expression  # which can be pickled, as a lambda cannot

    def value(self, x: Array) -> float:
        return self._traced.value(x)

    def tangent(self, x: Array) -> tuple[float, Array]:
        return self._traced.tangent(x)

    def expression(self, x: Any) -> Any:
        return self._traced.expression(x)


def as_regulariser(
    domain: Domain, regulariser: BaseRegulariser | None = None, start: ArrayLike | None = None
) -> BaseRegulariser:
    """The user's regulariser, or else ‖x‖²/2, on this domain."""
    given = Euclidean() if regulariser is None else regulariser
    example = "a Regulariser(function, alpha, D), or Entropy()"
    return as_instance(given, "regulariser", BaseRegulariser, example).on(domain, start)


def as_mirror(
    domain: Domain, regulariser: Mirror | None = None, start: ArrayLike | None = None
) -> Mirror:
    """The same, for the mean step."""
    given = Euclidean() if regulariser is None else regulariser
    return as_instance(given, "regulariser", Mirror, "None or Entropy()").on(domain, start)
