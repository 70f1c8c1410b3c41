"""Converting and checking numbers and arrays, so that all errors read alike."""

import inspect
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
FLOAT = np.dtype(float)
SHORT = 16
# `vdot` overflows with no warning, unlike `dot`. Its wrapper, for other libraries' arrays, is slow.
quiet_dot = inspect.unwrap(np.vdot)


class Undefined(ValueError):
    """A number is NaN or infinite. A search may step back from such a point, and from no other."""


def in_round(t: int, error: Exception) -> ValueError:
    """The same complaint, led by the number of its round, once."""
    return ValueError(f"in round {t}: " + str(error).removeprefix(f"in round {t}: "))


def as_array(value: ArrayLike, name: str) -> Array:
    """A finite float copy of `value`, which the caller can no longer change."""
    if has_masked_entries(value):
        raise ValueError(f"{name} has masked entries: fill them or leave them out")
    try:
        raw = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        if raw.dtype.kind not in "biufO" or value is None:
            raise TypeError
        array = raw.astype(float)
    except (TypeError, ValueError, OverflowError):
        rows = ", in rows of equal length" if isinstance(value, list | tuple) else ""
        raise ValueError(f"{name} must hold real numbers{rows}; got {value!r:.80}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if not is_finite(array):
        raise Undefined(f"{name} must be finite, but holds NaN or inf")
    return array


def has_masked_entries(value: Any) -> bool:
    """Whether a mask hides anything, at any depth of lists. NumPy drops such masks in silence."""
    if isinstance(value, np.ndarray):
        return type(value) is not np.ndarray and bool(np.ma.is_masked(value))
    if isinstance(value, float | int | str) or not isinstance(value, Sequence):
        return False
    is_flat = set(map(type, value)) <= {float, int, np.float64}
    return not is_flat and any(map(has_masked_entries, value))


def require_same_order(names: str, first: Any, second: Any, axes: tuple[int, int] = (0, 0)) -> None:
    """Refuse to pair two pandas objects by position if their labels would pair them otherwise."""
    if hasattr(first, "axes") and hasattr(second, "axes"):
        ours, theirs = list(first.axes[axes[0]]), list(second.axes[axes[1]])
        if ours != theirs and Counter(ours) == Counter(theirs):
            raise ValueError(
                f"{names} have the same labels in different orders: align them with reindex, or "
                "pair them by position with to_numpy"
            )


def as_vector(value: ArrayLike, name: str, size: int | None = None) -> Array:
    """A flat vector, from a number, a list, a row or a column."""
    is_clean = type(value) is np.ndarray and value.shape == (size,) and value.dtype is FLOAT
    if is_clean and is_finite(vector := np.array(value)):
        return vector
    array = as_array(value, name)
    if array.size != max(array.shape, default=1) or size not in (None, array.size):
        expected = "a vector" if size is None else f"a vector of length {size}"
        raise ValueError(f"{name} must be {expected}; got shape {array.shape}")
    return array.ravel()


def as_matrix(value: ArrayLike, name: str, rows: int | None = None) -> Array:
    """A matrix. A number is 1 by 1, and a flat vector is a column (a row if `rows` is 1)."""
    array = as_array(value, name)
    matrix = array.reshape((1, -1) if rows == 1 else (-1, 1)) if array.ndim < 2 else array
    if matrix.ndim != 2 or rows not in (None, len(matrix)):
        expected = "a matrix" if rows is None else f"a matrix with {rows} rows"
        raise ValueError(f"{name} must be {expected}; got shape {array.shape}")
    return matrix


def as_square(value: ArrayLike, name: str) -> Array:
    matrix = as_matrix(value, name)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be a square matrix; got shape {np.shape(value)}")
    require_same_order(f"the rows and columns of {name}", value, value, axes=(0, -1))
    return matrix


def as_semidefinite(value: ArrayLike, name: str) -> Array:
    """The symmetric matrix of a convex quadratic form, judged in the units of each coordinate."""
    matrix, given = as_square(value, name), float_type(value)
    matrix = matrix / 2 + matrix.T / 2
    units = np.sqrt(np.maximum(abs(matrix.diagonal()), given.tiny))
    scaled = in_units(matrix, units)
    eigenvalues = np.linalg.eigvalsh(scaled)
    slack = max(1e-10, len(matrix) ** 0.5 * float(given.eps))
    if eigenvalues[0] < -slack * abs(eigenvalues).max():
        raise ValueError(
            f"{name} must be positive semidefinite, so that the loss is convex (assumption A3); "
            f"scaled to a unit diagonal, its smallest eigenvalue is {eigenvalues[0]:.6g}"
        )
    if eigenvalues[0] < -1e-10 * abs(eigenvalues).max():  # single precision's rounding
        eigenvalues, axes = np.linalg.eigh(scaled)
        root = units[:, None] * axes * np.sqrt(np.maximum(eigenvalues, 0))
        matrix = root @ root.T
    return matrix


def in_units(matrix: Array, units: Array) -> Array:
    """M_ij/(u_i u_j), for a test of convexity. Entries beyond ±2, which fail it, are cut there."""
    with np.errstate(over="ignore"):
        return np.clip(matrix / units / units[:, None], -2, 2)


def float_type(value: Any) -> "np.finfo[Any]":
    """The precision of numbers as the user gave them: their dtype's, but no finer than double."""
    dtype = np.asarray(value.toarray() if hasattr(value, "toarray") else value).dtype
    return np.finfo(dtype if dtype in (np.float16, np.float32) else float)


def as_real(
    value: Any,
    name: str,
    *,
    at_least: float = -math.inf,
    above: float = -math.inf,
    below: float = math.inf,
) -> float:
    array = as_array(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number; got shape {array.shape}")
    number = array.item()
    if number < at_least:
        raise ValueError(f"{name} must be at least {at_least:g}; got {number!r}")
    if number <= above:
        raise ValueError(f"{name} must be above {above:g}; got {number!r}")
    if number >= below:
        raise ValueError(f"{name} must be below {below:g}; got {number!r}")
    return number


def as_count(value: Any, name: str, *, at_least: int = 1, at_most: float = math.inf) -> int:
    number = as_real(value, name, at_least=at_least)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number; got {number!r}")
    if number > at_most:
        raise ValueError(f"{name} must be at most {at_most:,.0f}; got {number:,.0f}")
    return int(number)


def as_flag(value: Any, name: str) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} must be True or False; got {value!r:.80}")
    return bool(value)


def as_instance(value: Any, name: str, kind: type[Any], example: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {example}; got {value!r:.80}")
    return value


def frozen(array: Array) -> Array:
    """Mark an array that an object keeps and also shows."""
    # `write`, which is much quicker to give by position.
    array.setflags(False)  # type: ignore[call-arg]
    return array


def norm(vector: Array) -> float:
    """The Euclidean norm, without overflow. Plain Python is faster on short vectors."""
    if len(vector) > SHORT and 1e-280 < (square := quiet_dot(vector, vector)) < math.inf:
        return math.sqrt(square)
    return math.hypot(*vector.tolist())


def row_norms(rows: Array) -> Array:
    """The norm of each row, without overflow or underflow."""
    if rows.shape[1] > SHORT and 1e-140 < abs(rows).max() < 1e140:
        return np.sqrt(np.vecdot(rows, rows))
    return np.hypot.reduce(rows, axis=1, initial=0.0)


def is_finite(array: Array) -> bool:
    return math.isfinite(quiet_dot(array, array)) or bool(np.isfinite(array).all())
