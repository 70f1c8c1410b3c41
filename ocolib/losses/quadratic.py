"""Quadratic losses."""

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import (
    Array,
    as_array,
    as_matrix,
    as_real,
    as_semidefinite,
    as_vector,
    frozen,
    require_same_order,
)
from ..memory import Timeline
from ..objectives.least_squares import LeastSquares
from ..objectives.objective import Objective
from .base import HistoryRound
from .linear import FormulaRound, HistoryLoss, flat_history


class QuadraticLoss(HistoryLoss):
    """f(h) = h'Qh/2 + <gradient, h> + constant, where h is the history flattened slot by slot.

    Parameters
    ----------
    hessian : array_like, shape (n, n)
        Q, which must be positive semidefinite. n is slots × dim.
    gradient : array_like, with n entries, optional
        Flat, or shaped like the history. 0 by default.
    constant : float, optional

    Examples
    --------
    >>> import ocolib as oco
    >>> oco.QuadraticLoss([[2, 0], [0, 0]], gradient=[0, 1])([3, 1])
    10.0
    """

    def __init__(
        self, hessian: ArrayLike, gradient: ArrayLike | None = None, constant: float = 0.0
    ) -> None:
        Q = frozen(as_semidefinite(hessian, "hessian"))
        g = frozen(np.zeros(len(Q)) if gradient is None else as_array(gradient, "gradient"))
        require_same_order("hessian and gradient", hessian, gradient)
        if g.size != len(Q):
            raise ValueError(
                f"gradient must have {len(Q)} entries, to match hessian; got shape {g.shape}"
            )
        self._function: Objective = _Expanded(g.ravel(), Q, as_real(constant, "constant"))
        self._shape = g.shape

    @classmethod
    def least_squares(cls, matrix: ArrayLike, target: ArrayLike) -> "QuadraticLoss":
        """f(h) = ‖matrix h - target‖². The square is never expanded, so it loses no digits.

        Parameters
        ----------
        matrix : array_like, shape (rows, n)
            It acts on the history flattened slot by slot. One row may be given flat.
        target : array_like, shape (rows,)

        Returns
        -------
        QuadraticLoss

        Examples
        --------
        >>> import ocolib as oco
        >>> oco.QuadraticLoss.least_squares([1, 1], target=1)([3, 1])
        9.0
        """
        y = as_vector(target, "target")
        C = as_matrix(matrix, "matrix", rows=len(y))
        require_same_order("matrix and target", matrix, target)
        loss = cls.__new__(cls)  # the constructor would ask for the expanded square
        loss._function, loss._shape = LeastSquares(np.column_stack([C, -y])), C.shape[1:]
        return loss

    @property
    def hessian(self) -> Array:
        assert self._function.hessian is not None
        return frozen(self._function.hessian)

    @property
    def gradient(self) -> Array:
        return frozen(self._function.gradient.reshape(self._shape))

    @property
    def constant(self) -> float:
        return self._function.constant

    def __call__(self, history: ArrayLike) -> float:
        return self._function.value(flat_history(history, self._shape))

    def reveal(self, timeline: Timeline) -> HistoryRound:
        shape = timeline.shape_of(self._shape, "the quadratic loss's gradient", flat=True)
        return FormulaRound(self._function, timeline, shape)


class _Expanded(Objective):
    """A quadratic of the history. It is evaluated by Horner's rule.

    The order matters: through an adaptive step and a solver, one rounding moves a decision by 1e-6.
    """

    def value(self, x: Array) -> float:
        assert self.hessian is not None
        return float((self.hessian.dot(x) / 2 + self.gradient).dot(x)) + self.constant
