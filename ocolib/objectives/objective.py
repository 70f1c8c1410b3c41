"""Convex functions of one decision: the idealised losses f̃_t, and their sums."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_vector, frozen
from ..maps import Map
from .cvxpy_function import CvxpyFunction
from .python_function import PythonFunction

Function = PythonFunction | CvxpyFunction


class Term(NamedTuple):
    """x ↦ function(lift(x)): a convex function with no sufficient statistics."""

    function: Function
    lift: Map

    def value(self, x: Array) -> float:
        return self.function.value(self.lift.apply(x))

    def tangent(self, x: Array) -> tuple[float, Array]:
        value, gradient = self.function.tangent(self.lift.apply(x))
        return value, self.lift.pull(gradient)


class Objective:
    """A convex function of one decision: x'Hx/2 + <gradient, x> + constant, plus any `terms`.

    Call it for a value, and add two for their sum. It is never changed in place. The three
    coefficients are sufficient statistics, so a sum of linear and quadratic losses keeps its size.

    Parameters
    ----------
    gradient : ndarray, shape (dim,)
        The linear coefficient alone. `slope` gives a subgradient of the whole function.
    hessian : ndarray, shape (dim, dim), optional
        H, which must be positive semidefinite.
    constant : float, optional
    terms : tuple, optional
        Convex functions that have no such coefficients, as the library's own losses make them.

    Examples
    --------
    >>> import numpy as np
    >>> from ocolib.objectives import Objective
    >>> f = Objective(np.array([1.0]), hessian=np.array([[2.0]]))
    >>> f(3), f.slope(3).tolist()
    (12.0, [7.0])
    """

    __slots__ = ("constant", "gradient", "hessian", "terms")

    def __init__(
        self,
        gradient: Array,
        hessian: Array | None = None,
        constant: float = 0.0,
        terms: tuple[Term, ...] = (),
    ) -> None:
        self.gradient, self.hessian, self.constant, self.terms = gradient, hessian, constant, terms

    @property
    def dim(self) -> int:
        return len(self.gradient)

    @property
    def is_linear(self) -> bool:
        return self.hessian is None and not self.terms

    def read_only(self) -> "Objective":
        """The same function, which whoever holds this one can no longer change."""
        hessian = None if self.hessian is None else frozen(self.hessian)
        return Objective(frozen(self.gradient), hessian, self.constant, self.terms)

    def without_terms(self) -> "Objective":
        return Objective(self.gradient, self.hessian, self.constant)

    def composed(self, lift: Map) -> "Objective":
        """x ↦ self(lift(x)), for an objective with no terms."""
        hessian = None if self.hessian is None else lift.pull_curvature(self.hessian)
        if lift.offset is None:
            return Objective(lift.pull(self.gradient), hessian, self.constant)
        value, gradient = self.tangent(lift.offset)
        return Objective(lift.pull(gradient), hessian, value)

    def __add__(self, other: "Objective") -> "Objective":
        hessian = self.hessian
        if other.hessian is not None:
            hessian = other.hessian if hessian is None else hessian + other.hessian
        constant = self.constant + other.constant
        return Objective(
            self.gradient + other.gradient, hessian, constant, self.terms + other.terms
        )

    def __call__(self, decision: ArrayLike) -> float:
        return self.value(as_vector(decision, "decision", self.dim))

    def slope(self, decision: ArrayLike) -> Array:
        """A subgradient at a decision.

        Parameters
        ----------
        decision : array_like, shape (dim,)
            Where to take it.

        Returns
        -------
        ndarray, shape (dim,)
        """
        return self.tangent(as_vector(decision, "decision", self.dim))[1]

    def value(self, x: Array) -> float:
        """The value at a vector that is already checked."""
        total = self._quadratic(x)
        return total + sum(term.value(x) for term in self.terms) if self.terms else total

    def tangent(self, x: Array) -> tuple[float, Array]:
        """The value and a subgradient at a vector that is already checked."""
        total = self._quadratic(x)
        gradient = (
            self.gradient.copy() if self.hessian is None else self.gradient + self.hessian.dot(x)
        )
        for term in self.terms:
            value, part = term.tangent(x)
            total += value
            gradient += part
        return total, gradient

    def rounding(self, x: Array) -> float:
        """About how much of the quadratic part's value at x is lost to rounding."""
        size = abs(self.gradient).dot(abs(x)) + abs(self.constant)
        if self.hessian is not None:
            size += abs(self.hessian).dot(abs(x)).dot(abs(x)) / 2
        return float(np.finfo(float).eps * size)

    def _quadratic(self, x: Array) -> float:
        total = float(self.gradient.dot(x)) + self.constant
        return total if self.hessian is None else total + float(self.hessian.dot(x).dot(x)) / 2


class Objectives(Sequence[Objective]):
    """One game's objectives. It hands them out read-only.

    One that is a single term may be given as that, which is less to make and keep in each round.
    """

    def __init__(self, objectives: Iterable[Objective | Term], dim: int) -> None:
        self._given, self._zeros = tuple(objectives), frozen(np.zeros(dim))

    @cached_property
    def _all(self) -> list[Objective]:
        return [
            Objective(self._zeros, terms=(f,)) if isinstance(f, Term) else f for f in self._given
        ]

    def __len__(self) -> int:
        return len(self._given)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self[t] for t in range(len(self))[index])
        return self._all[index].read_only()

    @cached_property
    def _coefficients(self) -> tuple[Array, Array] | None:
        """If all are linear, their gradients as rows and their constants, to work on at once."""
        if not all(f.is_linear for f in self._all):
            return None
        return np.array([f.gradient for f in self._all]), np.array([f.constant for f in self._all])

    def total(self) -> Objective:
        if linear := self._coefficients:
            return Objective(linear[0].sum(axis=0), None, float(linear[1].sum()))
        # The terms are gathered apart, since adding tuples one by one takes quadratic time.
        smooth = (f.without_terms() if f.terms else f for f in self._all)
        terms = tuple(term for f in self._all for term in f.terms)
        return sum(smooth, Objective(self._zeros, terms=terms))

    def values(self, x: Array) -> Array:
        """Each one's value at a vector that is already checked."""
        if linear := self._coefficients:
            return linear[0].dot(x) + linear[1]
        return np.array([f.value(x) for f in self._all])
