"""A user's convex function, written in plain Python."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .._inputs import FLOAT, Array, Undefined, as_array, as_real, norm, quiet_dot

Shape = tuple[int, ...]
SLIPS = (ValueError, TypeError, IndexError, ArithmeticError)  # what a user's function may raise
# What math.log and math.sqrt say where NumPy's give NaN, before Python 3.14 and since.
OUTSIDE_MATH_DOMAIN = re.compile("math domain error|expected a (positive|nonnegative) input")
SLOTS_HINT = (
    ". A history has a row for each slot, newest first: h[0] is the decision, and slots= fixes "
    "the number of rows"
)


class PythonFunction:
    """`function` takes an array of this shape to its value and a subgradient. It is kept."""

    __slots__ = ("_first_mark", "function", "name", "shape")  # a run keeps one for each round

    def __init__(self, function: Callable[[Array], Any], shape: Shape, name: str) -> None:
        self.function, self.shape, self.name = function, shape, name
        self._first_mark: float | None = None  # one number that stands for the first gradient

    def value(self, point: Array) -> float:
        return self._call(point)[0]

    def _call(self, point: Array) -> tuple[float, Any]:
        try:
            result = self.function(point.reshape(self.shape))
        except SLIPS as error:
            if isinstance(error, ArithmeticError | Undefined) or OUTSIDE_MATH_DOMAIN.match(
                str(error)
            ):
                raise Undefined(f"{self.name} must be finite, but failed: {error}") from error
            hint = SLOTS_HINT if len(self.shape) == 2 else ""
            raise ValueError(f"{self.name} failed on shape {self.shape}: {error}{hint}") from error
        if not isinstance(result, (tuple, list)) or len(result) != 2:
            raise ValueError(f"{self.name} must return (value, gradient); got {result!r:.80}")
        value, gradient = result
        if not (isinstance(value, float) and math.isfinite(value)):
            value = as_real(value, f"the value of {self.name}")
        return float(value), gradient

    def tangent(self, point: Array) -> tuple[float, Array]:
        """The value and a flat subgradient at a flat point, which the function may overwrite."""
        value, gradient = self.evaluate(point)
        if gradient is None:
            raise ValueError(f"{self.name} gives None for its gradient, but one is needed here")
        return value, gradient

    def evaluate(self, point: Array) -> tuple[float, Array | None]:
        """The same, for a function that may give None in place of the gradient."""
        value, gradient = self._call(point)
        if gradient is None:
            return value, None
        is_clean = type(gradient) is np.ndarray and gradient.dtype is FLOAT
        if not (is_clean and gradient.shape in (self.shape, point.shape)):
            gradient = self._as_gradient(gradient)
        gradient = gradient.flatten()
        if not math.isfinite(mark := quiet_dot(gradient, _probe(gradient.size))):
            as_array(gradient, f"the gradient of {self.name}")
        if self._first_mark is None:
            self._first_mark = mark
        return value, gradient

    def _as_gradient(self, given: Any) -> Array:
        gradient = as_array(given, f"the gradient of {self.name}")
        fits = (math.prod(self.shape),), tuple(size for size in self.shape if size > 1)
        if gradient.squeeze().shape not in fits:
            raise ValueError(
                f"the gradient of {self.name} must have the shape of its argument, "
                f"{self.shape}; got {gradient.shape}"
            )
        return gradient

    def require_value(self, point: Array, value: float, t: int, *, is_first: bool = False) -> None:
        """Ask round t's question again. If that call was the first, compare its gradient too."""
        again, gradient = self.tangent(point)
        mark, size = gradient.dot(_probe(gradient.size)), norm(gradient) * gradient.size**0.5
        if not math.isclose(again, value, rel_tol=1e-9):
            change = f"gave {value:.9g} in round {t}, and gives {again:.9g}"
        elif is_first and abs(mark - self._first_mark) > 1e-9 * size:
            change = f"gave one gradient in round {t}, and gives another"
        else:
            return
        raise self.changed(change)

    def changed(self, change: str) -> ValueError:
        return ValueError(
            f"{self.name} {change} when asked again, so its data have changed. Bind each "
            "round's data to its function, as in lambda h, y=y: …, and do not overwrite it"
        )


@lru_cache(maxsize=4)
def _probe(size: int) -> Array:
    """A direction with no pattern that a change of gradient is likely to share."""
    return np.cos(np.arange(size))


def gradient_error(function: PythonFunction, point: Array) -> float:
    """The largest relative distance from an entry of the gradient to central differences.

    Each entry takes the best of several steps, so that the units of the point do not matter.
    """
    gradient = function.tangent(point.copy())[1]
    estimate = np.full(point.size, np.inf)
    for i in range(point.size):
        for step in max(abs(point[i]), abs(point).mean() or 1.0) * np.logspace(-1, -9, 5):
            move = np.zeros(point.size)
            move[i] = step
            try:
                rise = (function.value(point + move) - function.value(point - move)) / (2 * step)
            except Undefined:  # the step left the function's domain
                continue
            if abs(rise - gradient[i]) < abs(estimate[i] - gradient[i]) and (
                rise or np.isinf(estimate[i])
            ):
                estimate[i] = rise
    if not np.isfinite(estimate).all():
        raise ValueError(f"{function.name} must be finite on both sides of the point")
    sizes = np.maximum(abs(estimate), abs(gradient))
    return float(np.max(abs(estimate - gradient) / np.maximum(sizes, 1e-4 * sizes.max() or 1.0)))
