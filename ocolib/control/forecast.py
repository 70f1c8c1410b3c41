"""Forecasting one entry of a reference from its past alone.

A plant that chases a moving reference arrives late, which can be worse than not moving. So it is
steered by a forecast, and the forecast stays near the middle wherever the past says little.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import lfilter, lfiltic

from .._inputs import Array

MAX_HORIZON = 1000  # rounds
REPEATS = 2  # make a set point. One will not do: a wave may have two equal samples astride its peak
MEMORY = 10  # the regression for k rounds ahead remembers this many times k + `SPARE` rounds
SPARE = 3  # so that even one round ahead, a few values prove little
RIDGE = 2.0  # the weight of its prior
RETURN = 1.2  # by that prior, going back to the middle takes this many times as long as coming did
WARM_UP = 12  # rounds, before which a signal that seems slow may be a wave at its peak
MAX_SINES = 3
TINY = 1e-200  # keeps a divisor above 0
EXACT = 1e-9  # how well sines must fit, relative to the reference's moves


class Forecast:
    """The next `horizon` values of a reference that has stood at `level`.

    A reference that stands still is taken to stay. One that moves is forecast by `Sines` if they
    fit, and otherwise by `Regression`. Either forecast fades in over `onset` rounds. A stand of
    fewer than `brief` rounds may be only a part of the motion.
    """

    def __init__(self, horizon: int, level: float, brief: float, onset: float) -> None:
        self._horizon, self._brief, self._onset = horizon, brief, onset
        self._level = self._last = level
        self._repeats = self._earlier_repeats = math.inf
        self._needed: float = REPEATS
        self._age = 0  # rounds since it last stood

    def after(self, value: float) -> Array:
        """Take this round's value, and forecast those of the next rounds."""
        if value == self._last:
            self._repeats += 1
        else:
            # A stand must outlast those of a quick square wave, and the flat top of a rounded sine.
            longest = max(self._repeats, self._earlier_repeats)
            usual = longest if longest < self._brief else 0
            self._needed = REPEATS + min(max(usual, self._age // 2), self._brief)
            self._last, self._repeats, self._earlier_repeats = value, 0, self._repeats
        if self._repeats >= self._needed:
            self._level, self._age = value, 0
            return np.full(self._horizon, value)
        if not self._age:
            self._regression, self._sines = Regression(self._horizon), Sines(self._onset)
        self._age += 1
        moved, share = value - self._level, self._age / max(self._age, self._onset)
        return self._level + self._sines.after(moved, share * self._regression.after(moved))


class Regression:
    """For each k, a ridge regression of a signal on its value and its move k rounds earlier.

    The signal starts from 0. The prior is that it turns now, and goes back to its middle at about
    its recent pace. The forecast keeps within the range that it has lately covered.
    """

    def __init__(self, horizon: int) -> None:
        self._ahead = k = np.arange(1, horizon + 1)
        self._span = (k + 1) // 2  # of a move
        self._rate = 1 / (MEMORY * (k + SPARE))
        self._past, self._age = np.zeros(2 * horizon + 1), 0  # newest first
        self._middle, self._reach = np.zeros(horizon), np.zeros(horizon)
        self._moments = np.zeros((horizon, 2, 3))

    def after(self, value: float) -> Array:
        k, kept = self._ahead, 1 - self._rate
        self._past = past = np.append(value, self._past[:-1])
        self._age = age = self._age + 1
        self._middle = middle = self._middle + self._rate * (value - self._middle)
        self._reach = reach = np.maximum(np.sqrt(kept) * self._reach, abs(value - middle))
        row = np.stack([past[k] - middle, past[k] - past[k + self._span], value - middle], axis=1)
        self._moments = kept[:, None, None] * self._moments + row[:, :2, None] * row[:, None]
        pace = abs(np.diff(past[: age // 2 + 2])).max()
        prior = (RETURN - k * pace / (reach + TINY)).clip(0, 1) * min(1, age / WARM_UP) ** 2
        ridge = RIDGE * (reach * (k + SPARE)) ** 2 / age + TINY
        # The prior counts as two more rows of data, of that weight.
        moments = self._moments + ridge[:, None, None] * np.eye(2, 3)
        moments[:, 0, 2] += ridge * prior
        of_value, of_move = np.linalg.solve(moments[..., :2], moments[..., 2:])[..., 0].T
        guess = of_value * (value - middle) + of_move * (value - past[self._span])
        return middle + guess.clip(-reach, reach)


class Sines:
    """Continues a signal that is a constant plus a few sines, which a handful of values reveal."""

    def __init__(self, onset: float) -> None:
        self._onset, self._recent, self._future = onset, np.zeros(0), np.zeros(0)
        self._age = 0  # rounds for which sines have fitted

    def after(self, value: float, otherwise: Array) -> Array:
        self._recent = np.append(self._recent[-3 * MAX_SINES - 1 :], value)
        future, k = self._future, np.arange(1, len(otherwise) + 1)
        if len(future) > len(k) and abs(value - future[0]) <= 1e3 * EXACT * np.ptp(future):
            self._future = future = future[1:]
        else:
            self._future = future = value + continued(np.diff(self._recent))
        if not len(future):
            self._age = 0
            return otherwise
        self._age += 1
        # Setting off at once after a fast wave would jolt the plant, so its far future fades in.
        rise = np.ptp(future) / 2 / abs(np.diff(future)).max()
        trust = np.minimum(1, (rise + self._age / 3) / k) * self._age / max(self._age, self._onset)
        return otherwise + trust * (future[: len(k)] - otherwise)


def continued(moves: Array) -> Array:
    """The running sum of the next moves, if the last ones are a sum of sines, or else nothing.

    This is Prony's method. A sum of n sines obeys a linear recurrence whose 2n + 1 coefficients
    read the same both ways. So 3n moves determine it, and one more confirms it.
    """
    for n in range(1, min(MAX_SINES, (len(moves) - 1) // 3) + 1):
        window = moves[-3 * n - 1 :]
        tolerance = EXACT * abs(window).max()
        if abs(np.diff(window)).min() <= tolerance:  # a straight piece, which may turn at any time
            break
        rows = sliding_window_view(window, 2 * n + 1)
        pairs = (rows + rows[:, ::-1])[:, : n + 1]
        half = np.append(1, np.linalg.lstsq(pairs[:, 1:], -pairs[:, 0])[0])
        if abs(pairs.dot(half)).max() <= tolerance:
            law = np.concatenate([half[:-1], 2 * half[-1:], half[-2::-1]])
            start = lfiltic([1], law, window[::-1])
            with np.errstate(all="ignore"):
                path = lfilter([1], law, np.zeros(2 * MAX_HORIZON), zi=start)[0].cumsum()
            is_bounded = abs(path).max() < 1.5 * abs(path[:MAX_HORIZON]).max()
            return path if is_bounded else np.zeros(0)
    return np.zeros(0)
