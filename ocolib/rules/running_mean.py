"""The recent past of a sequence, and its weighted mean."""

from typing import Any

import numpy as np

from .._inputs import Array
from ..memory.age_weights import AgeWeights


def over_ages(rows: Array) -> Array:
    """The sum of the rows. Without memory there is one, and a sum would only take time."""
    return rows[0] if len(rows) == 1 else np.add.reduce(rows)


class Past:
    """The newest `reach` arrays of one shape. Adding one takes constant time, on average."""

    def __init__(self, first: Array | float, reach: int) -> None:
        self._rows, self._start, self._reach = np.array([first]), 0, reach

    def add(self, row: Array | float) -> None:
        if self._start == 0:
            kept = self._rows[: self._reach]
            self._start = len(kept) + 16
            self._rows = np.concatenate([np.zeros((self._start, *kept.shape[1:])), kept])
        self._start -= 1
        self._rows[self._start] = row

    def newest(self, n: int) -> Array:
        """At most n of them, newest first."""
        return self._rows[self._start : self._start + n]


class RunningMean:
    """The b-weighted mean of a sequence of numbers or arrays, which is 0 until its first `add`."""

    def __init__(self, weights: AgeWeights, shape: tuple[int, ...]) -> None:
        self._shares, self._ratio = weights.head / weights.total, weights.ratio
        self._past, self._shape = Past(np.zeros(shape), len(self._shares) + 1), shape
        self._has_one_age = weights.reach == 1
        self.value: Any = np.zeros(shape)
        self._later = self.value  # the part from the geometric tail

    def add(self, row: Array | float) -> None:
        if self._has_one_age:
            self.value = row
            return
        self._past.add(row)
        n = len(self._shares)
        recent = self._past.newest(n)
        rows = recent.reshape(len(recent), -1)
        self.value = self._shares[: len(rows)].dot(rows).reshape(self._shape)
        if self._ratio and len(recent := self._past.newest(n + 1)) > n:
            self._later = self._ratio * (self._later + self._shares[-1] * recent[n])
            self.value += self._later
