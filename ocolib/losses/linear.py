"""Linear losses, and the tangents of the others."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_array, as_real, frozen
from ..memory import Memory, Timeline
from ..objectives.objective import Objective
from ..objectives.python_function import Shape
from .base import HistoryRound, Loss


class HistoryLoss(Loss):
    """A loss that is a function of the history itself, and so has a `LinearLoss` for a tangent."""

    @abstractmethod
    def reveal(self, timeline: Timeline) -> HistoryRound: ...

    def linearised(self, timeline: Timeline, model: Memory) -> Loss:
        truth = self.reveal(timeline)
        gradient = truth.history_gradient()
        constant = truth.suffered() - gradient.dot(timeline.history(truth.shape))
        gradient = gradient.reshape(truth.shape)
        if model.length and gradient.ndim == 2:  # a model may remember more slots, or fewer
            missing = max(model.length - len(gradient), 0)
            gradient = np.pad(gradient, [(0, missing), (0, 0)])[: model.length]
        return _Tangent(gradient, constant, truth.curved())


class LinearLoss(HistoryLoss):
    """f(h) = <gradient, h> + constant. Call it on a history for its value.

    Parameters
    ----------
    gradient : array_like, shaped like the history
        Of shape (slots, dim), newest slot first, or a vector under a `MatrixMemory`.
    constant : float, optional

    Examples
    --------
    >>> import ocolib as oco
    >>> oco.LinearLoss([1, -2])([3, 1])
    1.0
    """

    hessian = None

    def __init__(self, gradient: ArrayLike, constant: float = 0.0) -> None:
        self.gradient = frozen(as_array(gradient, "gradient"))
        self.constant = as_real(constant, "constant")
        self._function = Objective(self.gradient.ravel(), None, self.constant)

    def __call__(self, history: ArrayLike) -> float:
        return self._function.value(flat_history(history, self.gradient.shape))

    def reveal(self, timeline: Timeline) -> HistoryRound:
        shape = timeline.shape_of(self.gradient.shape, "gradient")
        return FormulaRound(self._function, timeline, shape)


class FormulaRound(HistoryRound):
    """A round of a linear or a quadratic function of the flat history."""

    def __init__(self, function: Objective, timeline: Timeline, shape: Shape) -> None:
        self._function, self._timeline, self.shape = function, timeline, shape
        self._lift = timeline.lift(shape)
        self._idealised: Objective | None = None

    def suffered(self) -> float:
        return self._function.value(self._timeline.history(self.shape))

    def idealised(self) -> Objective:
        if self._idealised is None:
            self._idealised = self._function.composed(self._lift)
        return self._idealised

    def history_gradient(self) -> Array:
        if self._function.is_linear:
            return self._function.gradient
        return self._function.tangent(self._timeline.history(self.shape))[1]


class _Tangent(LinearLoss):
    """A tangent that remembers the curved function which it touches."""

    def __init__(self, gradient: Array, constant: float, curved: Objective) -> None:
        super().__init__(gradient, constant)
        self._curved = curved.read_only()

    def reveal(self, timeline: Timeline) -> HistoryRound:
        shape = timeline.shape_of(self.gradient.shape, "the gradient at the true history")
        return _TangentRound(self._function, timeline, shape, self._curved)


class _TangentRound(FormulaRound):
    def __init__(self, function: Objective, timeline: Timeline, shape: Shape, curved: Objective):
        super().__init__(function, timeline, shape)
        self._curved = curved

    def curved(self) -> Objective:
        return self._curved


def flat_history(history: ArrayLike, shape: Shape) -> Array:
    """A history that a user gave to a loss whose coefficients have this shape."""
    array = as_array(history, "history")
    is_table = array.squeeze().ndim == sum(size > 1 for size in shape) == 2
    if array.size != np.prod(shape) or (is_table and array.shape != shape):
        raise ValueError(f"history must have shape {shape}; got {array.shape}")
    return array.ravel()
