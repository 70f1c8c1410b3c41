"""Telling a violation from the rounding in its own evaluation.

There are two tests. The sides are evaluated again with everything rounded down, and then up.
Some errors are the same either way, such as that of cos. So we also look for jumps in the gap
as the arguments move, since rounding makes a computed function a staircase.
"""

import itertools
import math
import sys
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..._inputs import Array
from ..report import Instance
from ..time_limit import OutOfTime, within
from .calls import leaves, mapped
from .compare import RTOL, Link
from .directed import in_other_modes
from .ranges import Interval

MARGIN = 8  # a violation must exceed the rounding that was seen by this factor
DEPTH = 12  # how often an interval is quartered, to tell a jump from a bend
CUTS = np.array([0, 0.2113, 0.5377, 0.7421, 1])  # uneven, so that even steps cannot hide
SPILL = 1e-13  # of an array's largest entry: the rounding that it can leave in the others
FLOATS, INTEGERS = (float, np.floating), (int,)

Build = Callable[[], Instance]  # gives an instance afresh, as the sides may change their arguments
Probe = Callable[..., tuple[float, float]]  # one entry of two sides on an instance, or NaN


class Precision(NamedTuple):
    epsilon: float
    negligible: float  # the relative size of a gap that may be forgiven
    close: float  # a jump within this relative distance of the arguments may be rounding
    extreme: float  # beyond about this size, 1 + 1/x² rounds to 1


DOUBLE = Precision(2.0**-52, RTOL, 1e-6, 1e7)
COARSER = {
    "float32": Precision(2.0**-23, 1e-5, 1e-3, 400),
    "float16": Precision(2.0**-10, 1e-5, 0.1, 5),
}


class Rounding:
    """The rounding met in one link of a claim.

    A gap that it explains is forgiven if that is negligible. Otherwise we cannot tell.
    """

    def __init__(self, intervals: Mapping[str, Interval]) -> None:
        self.intervals = intervals
        self.scale = 0.0  # the largest side so far
        self.forgiven: dict[int, tuple[float, Build]] = {}  # the largest gap of each magnitude
        self.doubt: tuple[float, Build] | None = None  # the largest gap that is not negligible
        self.unexplained: tuple[float, Build] | None = None  # the largest like that of sin(π)
        self.can_change_mode = True
        self.precision = DOUBLE

    def heed_dtypes(self, values: Any) -> None:
        """The claim is only as precise as the coarsest float among its arguments and sides."""
        dtypes = {str(getattr(leaf, "dtype", "")) for leaf in leaves(values)}
        self.precision = max([self.precision, *(COARSER.get(name, DOUBLE) for name in dtypes)])

    def violation(
        self, link: Link, probe: Callable[[int], Probe], build: Build, seconds: float
    ) -> int | None:
        """An entry that rounding does not explain. `seconds` is what one evaluation took."""
        self.scale = max(self.scale, link.size)
        if not link.broken.any():
            return None
        broken = np.flatnonzero(link.broken)
        magnitudes = np.frexp(link.gaps[broken])[1] // 4
        negligible = max(self.precision.negligible, SPILL * link.size)
        # One entry is tested for each magnitude of gap, the largest first.
        for magnitude in np.unique(magnitudes)[::-1]:
            entries = broken[magnitudes == magnitude]
            entry = int(entries[link.gaps[entries].argmax()])
            gap, sides = float(link.gaps[entry]), probe(entry)
            if link.exact or gap > negligible or magnitude not in self.forgiven:
                if not self._explains(link, entry, sides, build, seconds):
                    if not _may_lie_in_a_constant(link, entry, build):
                        return entry
                    if not self.unexplained or gap > self.unexplained[0]:
                        self.unexplained = gap, build
                    continue
                if link.exact or not (gap <= negligible or self._is_tiny(gap, sides, build)):
                    if not np.array_equal(sides(build()), (link.left[entry], link.right[entry])):
                        return entry  # the sides are random, which is not rounding
                    if not self.doubt or gap > self.doubt[0]:
                        self.doubt = gap, build
                    continue
            if gap > self.forgiven.get(magnitude, (0,))[0]:
                self.forgiven[magnitude] = gap, build
            if link.left[entry] == 0 or link.right[entry] == 0:
                # "residual = 0" has no size of its own, so its smallest argument stands in.
                self.scale = max(self.scale, _sizes(build()).min(initial=1))
            link.forgive(entries)
        return None

    def undecided(self) -> tuple[float, Build] | None:
        """A gap that may be rounding, but is too large beside the sides or the rounding seen."""
        allowed = self.precision.negligible * self.scale
        large = [found for found in self.forgiven.values() if found[0] > allowed]
        seen = max((gap for gap, _ in self.forgiven.values()), default=0)
        if self.unexplained and self.unexplained[0] > MARGIN * seen:
            large.append(self.unexplained)
        return self.doubt or max(large, key=lambda found: found[0], default=None)

    def _explains(self, link: Link, entry: int, sides: Probe, build: Build, seconds: float) -> bool:
        left, right, gap = float(link.left[entry]), float(link.right[entry]), link.gaps[entry]
        if gap <= (SPILL * abs(left) if link.exact else 0):
            return False  # only exact arithmetic can have seen it
        epsilon, negligible, *_ = self.precision
        if not link.exact and epsilon > RTOL and gap <= MARGIN * epsilon * abs(left):
            return True  # the last digits of a side, which rtol covers in double precision
        results = [sides(build(), way) for way in (-math.inf, math.inf)]
        if self.can_change_mode:
            try:  # a loop like `while total + term != total` never ends when rounding up
                results += within(2 + 50 * seconds, lambda: in_other_modes(lambda: sides(build())))
            except OutOfTime:
                self.can_change_mode = False
        if any(abs(a - b - (left - right)) > gap / MARGIN for a, b in results):
            return True
        if link.exact:
            return False
        # A formula in integers often takes floats too.
        kinds = (
            [FLOATS, INTEGERS]
            if gap <= negligible
            else [FLOATS if _has_floats(build()) else INTEGERS]
        )
        # A claim that has shown rounding will show it again, so one miss must not refute it.
        seeds = range(4 if self.doubt or self.forgiven else 1)
        return any(
            self._shows_nearby(sides, build, kind, seed, gap) for seed in seeds for kind in kinds
        )

    def _shows_nearby(self, sides: Probe, build: Build, kind: Any, seed: int, gap: float) -> bool:
        """Whether rounding as large as the gap shows as the numbers of this kind move."""
        epsilon, negligible, near, extreme = self.precision

        def reach(size: Array) -> Array:
            """1 - cos(x) has steps 1e-16/x² apart, relatively, and none until x is 1e-8."""
            if gap <= negligible:
                return np.maximum(abs(np.log(size)), 1)
            excess = abs(np.log(size)) - math.log(extreme)
            return np.exp(2 * np.minimum(excess, 0)) + np.maximum(excess, 0)

        if not (sizes := _sizes(build(), kind)).size:
            return False
        close = cache(lambda part: sides(self._moved(build(), kind, seed, lambda _: near, part)))
        far = cache(lambda part: sides(self._moved(build(), kind, seed, reach, part)))
        # No test starts at the instance itself, where a true step may lie.
        if _jumps(close, 0.1, 1, gap):
            return True
        # The arguments are rounded too, as π/2 is, and their last digit moves each side.
        if abs(np.subtract(close(1), close(0.1))).max() / near * epsilon > gap / MARGIN:
            return True
        # Where x - y cancels, the rounding fades as x and y part, so it may show only closer in.
        # One jump there can be a true step, such as that of a rank, and so it takes two.
        if not abs(np.ptp(close(0.1)) - gap) < gap / MARGIN:
            ends = np.geomspace(epsilon / near, 0.1, 16)
            jumps = (_jumps(close, *piece, gap) for piece in itertools.pairwise(ends))
            if any(jumps) and any(jumps):  # the second `any` goes on where the first stopped
                return True
        if (distance := reach(sizes).max()) <= near:
            return False
        ends = np.linspace(0.05 / max(distance, 1), 1, math.ceil(distance) + 1)
        return any(
            _jumps(far, start, end, max(gap, np.ptp(far(start)), np.ptp(far(end))))
            for start, end in itertools.pairwise(ends)
        )

    def _is_tiny(self, gap: float, sides: Probe, build: Build) -> bool:
        """Whether the gap is negligible beside the sides some way off, where less cancels."""
        reaches = (lambda _: 0.1, lambda size: abs(np.log(size)))
        others = (sides(self._moved(build(), FLOATS, 0, reach, 1)) for reach in reaches)
        return any(gap <= self.precision.negligible * np.abs(other).max() for other in others)

    def _moved(
        self, instance: Instance, kind: Any, seed: int, reach: Callable[[Array], Any], part: float
    ) -> Instance:
        """Each number of this kind scaled towards a moderate size, by up to exp(part × reach)."""
        rng = np.random.default_rng(seed)

        def scaled(leaf: Any, limits: Interval | None) -> Any:
            if not _is_number(leaf, kind):
                return leaf
            x = np.asarray(leaf, float)
            step = reach(np.where(x, abs(x), 1))
            step = step - np.minimum(step, 1) * rng.uniform(0, 0.3, x.shape)  # no two alike
            step *= np.where(abs(x) > 0.1, -1, 1)
            if limits and limits.holds(x):
                ahead, back = (limits.clip(x * np.exp(s)) for s in (step, -np.tanh(step)))
                step = np.log(np.where(x, np.where(ahead == x, back, ahead), 1) / np.where(x, x, 1))
            moved = x * np.exp(part * step)
            return moved.astype(leaf.dtype)[()] if hasattr(leaf, "dtype") else float(moved)

        with np.errstate(all="ignore"):
            return {
                name: mapped(value, scaled, self.intervals.get(name))
                for name, value in instance.items()
            }


def _may_lie_in_a_constant(link: Link, entry: int, build: Build) -> bool:
    """Like sin(π) against 0: with no float to move, no test can tell it from a true 1e-16."""
    is_against_zero = 0 in (link.left[entry], link.right[entry])
    is_tiny = 1e-17 < link.gaps[entry] < 1e-14
    return is_against_zero and is_tiny and not link.exact and not _has_floats(build())


def _has_floats(instance: Instance) -> bool:
    return any(_is_number(leaf, FLOATS) for leaf in leaves(instance))


def _jumps(sides: Callable[[float], Any], start: float, end: float, height: float) -> bool:
    """Zoom in where the gap leaves its chord: a curve or a kink flattens, and a jump stays."""
    # Away from a pole the sides are far smaller than the gap, and a jump of their size is enough.
    height = min(height, np.abs([*sides(start), *sides(end)]).max(initial=1))
    pending = [(start, end, 0)]
    for _ in range(4 * DEPTH):
        if not pending or not np.isfinite(sides(pending[-1][0])).all():
            break
        start, end, depth = pending.pop()
        places = [start, *(start + (end - start) * CUTS[1:-1]), end]
        values = np.array([left - right for left, right in map(sides, places)])
        excess = np.diff(values) - np.diff(CUTS) * (values[-1] - values[0])
        if abs(excess).max() > height / MARGIN:
            if depth == DEPTH:
                return True
            for i in sorted([excess.argmin(), excess.argmax()], key=lambda i: abs(excess[i])):
                pending.append((places[i], places[i + 1], depth + 1))
    return False


def _is_number(leaf: Any, kind: Any) -> bool:
    if isinstance(leaf, np.ndarray):
        return leaf.dtype.kind == "f" and float in kind
    return isinstance(leaf, kind) and not isinstance(leaf, bool) and abs(leaf) <= sys.float_info.max


def _sizes(instance: Instance, kind: Any = FLOATS + INTEGERS) -> Array:
    """The absolute values of the instance's numbers, without the zeros."""
    numbers = [np.ravel(leaf).astype(float) for leaf in leaves(instance) if _is_number(leaf, kind)]
    sizes = abs(np.concatenate([[], *numbers]))
    return sizes[(sizes > 0) & np.isfinite(sizes)]
