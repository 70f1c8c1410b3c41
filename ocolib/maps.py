"""Affine maps from a decision to what a loss reads."""

from typing import Any

import numpy as np

from ._inputs import Array


class MatrixMap:
    """x ↦ matrix x + offset.

    Parameters
    ----------
    matrix : ndarray, shape (n, dim)
        The linear part.
    offset : ndarray, shape (n,), optional
        The image of 0. By default it is 0.
    """

    def __init__(self, matrix: Array, offset: Array | None = None) -> None:
        self.matrix, self.offset = matrix, offset

    def apply(self, x: Any) -> Any:
        """The image of a vector, or of a cvxpy expression.

        Parameters
        ----------
        x : ndarray or cvxpy expression, shape (dim,)
            A decision.

        Returns
        -------
        ndarray or cvxpy expression, shape (n,)
        """
        return self.matrix @ x if self.offset is None else self.matrix @ x + self.offset

    def pull(self, gradient: Array) -> Array:
        """The chain rule: a gradient at the image of x, or each row of them, as a gradient in x.

        Parameters
        ----------
        gradient : ndarray, shape (n,) or (rows, n)
            A gradient with respect to the image.

        Returns
        -------
        ndarray, shape (dim,) or (rows, dim)
        """
        return gradient.dot(self.matrix)

    def pull_curvature(self, hessian: Array) -> Array:
        """The chain rule for a Hessian.

        Parameters
        ----------
        hessian : ndarray, shape (n, n)
            A Hessian with respect to the image.

        Returns
        -------
        ndarray, shape (dim, dim)
        """
        return self.matrix.T.dot(hessian).dot(self.matrix)


class CopiesMap:
    """x ↦ (c_0 x, c_1 x, …) + offset, end to end. It holds nothing of size dim × dim."""

    def __init__(self, factors: Array, offset: Array | None = None) -> None:
        self.factors, self.offset, self._by_slot = factors, offset, (len(factors), -1)

    def apply(self, x: Any) -> Any:
        if isinstance(x, np.ndarray):
            image = (self.factors[:, None] * x).ravel()
        else:
            image = (self.factors[:, None] @ x.reshape((1, x.size), order="C")).flatten(order="C")
        return image if self.offset is None else image + self.offset

    def pull(self, gradient: Array) -> Array:
        return self.factors.dot(gradient.reshape(gradient.shape[:-1] + self._by_slot))

    def pull_curvature(self, hessian: Array) -> Array:
        slots = len(self.factors)
        rows = self.factors.dot(hessian.reshape(slots, -1))
        return self.factors @ rows.reshape(-1, slots, len(hessian) // slots)


class IdentityMap:
    """x ↦ x: what a loss on the newest slot alone reads."""

    offset = None

    def apply(self, x: Any) -> Any:
        return x.copy() if isinstance(x, np.ndarray) else x  # a user's function may overwrite it

    def pull(self, gradient: Array) -> Array:
        return gradient

    def pull_curvature(self, hessian: Array) -> Array:
        return hessian


Map = MatrixMap | CopiesMap | IdentityMap
