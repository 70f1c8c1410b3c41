"""Losses given as a user's function."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_array, as_count, frozen
from ..memory import Timeline
from ..objectives.cvxpy_function import CvxpyFunction
from ..objectives.objective import Function, Objective, Term
from ..objectives.python_function import PythonFunction, Shape, gradient_error
from .base import HistoryRound
from .linear import HistoryLoss


class FunctionRound(HistoryRound):
    """A round of a user's function, which is evaluated on the true history at most once."""

    def __init__(self, function: Function, timeline: Timeline) -> None:
        self._timeline, self.shape, self._function = timeline, function.shape, function
        self._lift = timeline.lift(function.shape)
        self._value: float | None = None
        self._gradient: Array | None = None

    def suffered(self) -> float:
        if self._value is None:
            self._value, self._gradient = self._function.evaluate(
                self._timeline.history(self.shape)
            )
        return self._value

    def idealised(self) -> Objective:
        return Objective(frozen(np.zeros(self._timeline.dim)), terms=(self._for_the_record(),))

    def _for_the_record(self) -> Term:
        return Term(self._function, self._lift)

    def history_gradient(self) -> Array:
        if self._gradient is None:
            self._value, self._gradient = self._function.tangent(self._timeline.history(self.shape))
        return frozen(self._gradient)


class ConvexLoss(HistoryLoss):
    """Any loss that cvxpy's rules show to be convex.

    Parameters
    ----------
    function : callable
        Takes the history, as a cvxpy expression of shape (slots, dim) with the newest slot first,
        to a scalar expression. Under a `MatrixMemory` the history is a vector. It is called when
        the loss is played, and later changes to its data do nothing.
    slots : int, optional
        How many slots it reads. By default all: under unbounded memory, t slots in round t.

    Examples
    --------
    >>> import cvxpy as cp
    >>> import ocolib as oco
    >>> oco.ConvexLoss(lambda h: cp.abs(h[0] - h[1]))([[3], [1]])
    2.0
    """

    def __init__(self, function: Callable[[Any], Any], slots: int | None = None) -> None:
        if not callable(function):
            raise ValueError(f"function must take h to a cvxpy expression; got {function!r:.80}")
        self.function = function
        self.slots = None if slots is None else as_count(slots, "slots")

    def __call__(self, history: ArrayLike) -> float:
        array = as_array(history, "history")
        return self._traced(array.shape).checked_value(array.ravel())

    def reveal(self, timeline: Timeline) -> HistoryRound:
        return FunctionRound(self._traced(timeline.shape(self.slots)), timeline)

    def _traced(self, shape: Shape) -> CvxpyFunction:
        return CvxpyFunction(self.function, shape, "the loss", f"a history of shape {shape}")


class FunctionLoss(HistoryLoss):
    """Any convex loss, in plain Python.

    Parameters
    ----------
    function : callable
        Takes the history to (value, gradient). The history is an array of shape (slots, dim) with
        the newest slot first, or a vector under a `MatrixMemory`, and the gradient has its shape.
        At a kink any subgradient will do, and None will do for a rule that reads values alone.
        The function is called again later, so its data must not change.
    slots : int, optional
        How many slots it reads. By default all: under unbounded memory, t slots in round t.

    Examples
    --------
    >>> import ocolib as oco
    >>> square = oco.FunctionLoss(lambda h: ((h**2).sum(), 2 * h))
    >>> square([[3], [1]]), square.gradient_error([[3], [1]]) < 1e-6
    (10.0, True)
    """

    def __init__(self, function: Callable[[Array], Any], slots: int | None = None) -> None:
        if not callable(function):
            raise ValueError(f"function must take h to (value, gradient); got {function!r:.80}")
        self.function = function
        self.slots = None if slots is None else as_count(slots, "slots")

    def __call__(self, history: ArrayLike) -> float:
        array = as_array(history, "history")
        return self._wrapped(array.shape).value(array.ravel())

    def gradient_error(self, history: ArrayLike) -> float:
        """Compare the gradient with finite differences.

        Parameters
        ----------
        history : array_like
            Where to compare them. Choose a point away from kinks and from the minimum.

        Returns
        -------
        float
            The largest relative error of an entry. A right gradient gives about 1e-6 or less. An
            entry below 1e-4 of the largest is measured against that much.
        """
        array = as_array(history, "history")
        return gradient_error(self._wrapped(array.shape), array.ravel())

    def reveal(self, timeline: Timeline) -> HistoryRound:
        return FunctionRound(self._wrapped(timeline.shape(self.slots)), timeline)

    def _wrapped(self, shape: Shape) -> PythonFunction:
        return PythonFunction(self.function, shape, "the loss's function")
