"""What every decision set offers."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._clarabel import cp
from .._inputs import FLOAT, Array, as_count, as_instance, as_real, as_vector, float_type, norm

MAX_SIZE = 1e100  # of a domain, and 1/MAX_SIZE at least: step sizes need its square, and more


class Domain(ABC):
    """A compact convex set of decisions in R^dim.

    For a set of your own, subclass this, set `dim` and `D`, and write `projection`,
    `minimise_linear` and `constraints`. The rest is optional, for speed or sharper constants.

    Attributes
    ----------
    dim : int
        The length of a decision.
    D : float
        At least max ‖x‖²/2 - min ‖x‖²/2 on the set. Step sizes and bounds use it.
    """

    dim: int
    D: float
    seldom_binds = False  # if true, a solver tries first without the constraints

    @property
    def reach(self) -> float:
        """At least the distance to any point of the set, from its point nearest to 0."""
        return math.sqrt(2 * self.D)

    @property
    def widths(self) -> Array:
        """At least the range of each coordinate on the set, of shape (dim,)."""
        return np.full(self.dim, 2 * self.reach)

    def reach_from(self, point: Array) -> float:
        """At least the distance from this point to any point of the set."""
        spans = np.empty(self.dim)  # of the smallest box around the set, measured from the point
        for i in range(self.dim):
            axis = np.eye(1, self.dim, i)[0]
            spans[i] = max(abs(self.minimise_linear(s * axis)[i] - point[i]) for s in (1, -1))
        return min(norm(spans), norm(point - self.projection(0 * point)) + self.reach)

    def project(self, point: ArrayLike) -> Array:
        """The nearest point of the set.

        Parameters
        ----------
        point : array_like, shape (dim,)

        Returns
        -------
        ndarray, shape (dim,)

        Examples
        --------
        >>> import ocolib as oco
        >>> oco.Simplex(2).project([2, 0]).tolist()
        [1.0, 0.0]
        """
        return self.projection(as_vector(point, "point", self.dim))

    def contains(self, point: ArrayLike) -> bool:
        """Whether the point is in the set, up to rounding.

        Parameters
        ----------
        point : array_like, shape (dim,)
            Each entry may be off by 1e-9 of that coordinate's width, or by the rounding of the
            point's dtype if that is more.

        Returns
        -------
        bool

        Examples
        --------
        >>> import ocolib as oco
        >>> oco.Box(0, [1e7, 1]).contains([1e7, 1.001])
        False
        """
        x = as_vector(point, "point", self.dim)
        errors = abs(x - self.projection(x.copy()))
        if not errors.any():
            return True
        rounding = max(1e-14, 4 * float(float_type(point).eps))
        slack = max(1e-9, rounding) * np.minimum(self.widths, norm(x)) + rounding * abs(x)
        return bool((errors <= slack).all())

    def _plainly_contains(self, x: Array) -> bool:
        """A quick test, since every decision is checked. It may miss a point, and must miss NaN."""
        return False

    @abstractmethod
    def projection(self, point: Array) -> Array:
        """The nearest point of the set, without the checks of `project`.

        Parameters
        ----------
        point : ndarray of floats, shape (dim,)
            It must not be changed, but may be returned as it is.

        Returns
        -------
        ndarray of floats, shape (dim,)
        """

    @abstractmethod
    def minimise_linear(self, gradient: Array) -> Array:
        """A point of the set at which <gradient, x> is least.

        Parameters
        ----------
        gradient : ndarray of floats, shape (dim,)
            It may be 0.

        Returns
        -------
        ndarray of floats, shape (dim,)
        """

    @abstractmethod
    def constraints(self, x: Any) -> list[Any]:
        """The set, as cvxpy sees it.

        Parameters
        ----------
        x : cvxpy.Expression, shape (dim,)

        Returns
        -------
        list of cvxpy constraints
        """

    def _leader(self, gradient: Array, weight: float) -> Array:
        """The point of the set at which <gradient, x> + weight · ‖x‖²/2 is least."""
        return self.projection(gradient / -weight)

    def project_rows(self, points: Array) -> Array:
        """`projection` of each row of an array of shape (n, dim)."""
        return np.array([self.projection(point) for point in points])

    def minimise_quadratic(self, hessian: Array, gradient: Array) -> Array | None:
        """A point of the set at which x'Hx/2 + <gradient, x> is least.

        Parameters
        ----------
        hessian : ndarray, shape (dim, dim)
            H, which is positive semidefinite.
        gradient : ndarray, shape (dim,)

        Returns
        -------
        ndarray of shape (dim,), or None
            None, the default, leaves the problem to cvxpy.
        """
        return None

    def around(self, centre: Array, length: float) -> tuple[Any, list[Any]]:
        """x = centre + length · z for a new cvxpy variable z, and the constraints on it."""
        x = centre + length * cp.Variable(self.dim)
        return x, self.constraints(x)

    def confirmed(self, hessian: Array, gradient: Array, x: Array) -> Array | None:
        """x if it minimises the quadratic to rounding, and otherwise None.

        With g the gradient at x, convexity gives f(x) - min f ≤ max_y <g, x - y>.
        """
        g = hessian.dot(x) + gradient
        corner = self.minimise_linear(g)
        size = (abs(hessian).dot(abs(x)) + abs(gradient)).dot(abs(x) + abs(corner))
        return x if g.dot(x - corner) <= 1e-12 * size else None


def as_domain(domain: Any) -> Domain:
    as_instance(domain, "domain", Domain, "a domain, such as Ball(2)")
    as_count(getattr(domain, "dim", None), "the domain's dim")
    as_real(getattr(domain, "D", None), "the domain's D", at_least=0)
    return domain


def require_ordinary_size(size: float, name: str) -> None:
    if size and not 1 / MAX_SIZE <= size <= MAX_SIZE:
        raise ValueError(
            f"{name} must have a size between {1 / MAX_SIZE:g} and {MAX_SIZE:g}; got {size:g}. "
            "Change the units, or bound the decisions by what they can plausibly be"
        )


def as_member(point: ArrayLike, name: str, domain: Domain) -> Array:
    """A float copy of a point, once it is seen to lie in the domain."""
    is_clean = type(point) is np.ndarray and point.dtype is FLOAT and point.shape == (domain.dim,)
    if is_clean and domain._plainly_contains(x := np.array(point)):
        return x
    x = as_vector(point, name, domain.dim)
    if not domain.contains(point):
        raise ValueError(f"{name} {x} is outside its domain {domain}")
    return x
