"""A scale that is learnt around any rule, so that a generous domain does no harm (chapter O)."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from operator import mul

import numpy as np

from .._inputs import Array, Undefined
from ..memory.age_weights import AgeWeights
from ..objectives.objective import Objective
from .base import NOT_FINITE, Round, Rule
from .running_mean import Past, RunningMean, over_ages

TRIALS = 0.8 ** np.arange(150, -1, -1)  # the first scales that are tried, from 3e-15 up to 1
FLOOR = 32  # the scale may fall this far below the first one


class LearntScale:
    """Plays x_1 + s (y - x_1), where the rule proposes y, and learns the scale s in (0, 1].

    While the losses are linear there is no length to learn from, and the rule plays as it is. The
    first curved loss sets s. From then on an entropic mean step moves it. Learning a scale around
    another learner is the idea of Mechanic (Cutkosky, Defazio and Mehta, 2023).

    `ages` gives the weights b_k. It is called only once a loss is curved.
    """

    def __init__(self, rule: Rule, ages: Callable[[], AgeWeights]) -> None:
        self.rule, self._make_ages = rule, ages
        self._first = self._decision = np.array(rule.decide(), dtype=float)
        self._steps: _ScaleSteps | None = None

    def decide(self) -> Array:
        return self._decision

    def update(self, current: Round) -> None:
        if self._steps is None:
            self._update_unscaled(current)
            return
        steps = self._steps
        slopes = current.slopes()[: steps.reach]
        charges, step = steps.plan(slopes)
        gradient = over_ages(slopes)
        if len(charges) == len(slopes):
            charge = sum(charges) + float(gradient.dot(self._first))
        else:  # the oldest decisions were played as proposed, and y - x = (1 - s)(y - x_1) since
            charge = current.charge() + sum(c * (1 - s) for c, s in zip(charges, steps.past_scales))
        self.rule.update(_Proposed(slopes, gradient, charge))
        move = self.rule.decide() - self._first
        self._decision = self._first + steps.take(step, move) * move

    def _update_unscaled(self, current: Round) -> None:
        loss = current.curved()
        ages = None if loss.is_linear else self._make_ages()
        self.rule.update(current)
        self._decision = np.asarray(self.rule.decide(), dtype=float)
        if ages is not None and (move := self._decision - self._first).any():
            scale = first_scale(loss, current.gradient(), self._first, move)
            self._steps = _ScaleSteps(ages, scale, move)
            self._decision = self._first + scale * move


def first_scale(loss: Objective, gradient: Array, first: Array, move: Array) -> float:
    """How much of the move can be made before the loss's slope along it has risen by a fifth."""

    def slope(trial: int) -> float:
        try:
            with np.errstate(all="ignore"):
                return float(loss.tangent(first + TRIALS[trial] * move)[1].dot(move))
        except Undefined:
            return math.inf

    # The rise is measured from just past x_1, which may be a kink.
    highest = slope(0) + abs(gradient.dot(move)) / 5
    # The slope of a convex loss only rises, so bisection finds the last trial that is allowed.
    allowed = bisect_right(range(len(TRIALS)), highest, key=slope)
    return float(TRIALS[max(allowed - 1, 0)])


class _ScaleSteps:
    """The entropic mean step on the scale. It works with the level ln(s/s_1).

    Its few numbers are plain floats, which are several times quicker than arrays.
    """

    def __init__(self, ages: AgeWeights, scale: float, move: Array) -> None:
        self._ages, self.reach, self._first_scale = ages, ages.reach, scale
        self._rate = math.sqrt(ages.mass) / (2 * ages.total)
        self._lowest, self._highest = -math.log(FLOOR), -math.log(scale)
        self._size = 0.0  # √Q
        self._mean_level = RunningMean(ages, ())
        self._inverse_roots: list[float] = []  # 1/√b_k, as far as has been needed
        # Older decisions were not scaled, so the scale is charged nothing for them.
        self._past_moves, self.past_scales = Past(move, self.reach), deque([scale], self.reach)

    def plan(self, slopes: Array) -> tuple[list[float], tuple[float, float]]:
        """Each ℓ_k = <v_k, y_{t-k} - x_1>, and the next level with its √Q. Nothing changes yet."""
        moves = self._past_moves.newest(len(slopes))
        charges = np.vecdot(slopes[: len(moves)], moves).tolist()
        if len(charges) > len(self._inverse_roots):
            # An age of weight 0 has no slope.
            weights = self._ages.first(2 * len(charges)).tolist()
            self._inverse_roots = [b**-0.5 if b else 0.0 for b in weights]
        size, total = math.hypot(self._size, *map(mul, charges, self._inverse_roots)), sum(charges)
        if not math.isfinite(size + total):
            raise ValueError(NOT_FINITE)
        level = float(self._mean_level.value) - (self._rate * total / size if size else 0.0)
        return charges, (min(max(level, self._lowest), self._highest), size)

    def take(self, step: tuple[float, float], move: Array) -> float:
        """Make the step that `plan` gave, and return the new scale."""
        level, self._size = step
        self._mean_level.add(level)
        self._past_moves.add(move)
        self.past_scales.appendleft(scale := min(self._first_scale * math.exp(level), 1.0))
        return scale


class _Proposed(Round):
    """The true slopes, as a linear loss on the proposals y in place of the decisions x."""

    def __init__(self, slopes: Array, gradient: Array, charge: float) -> None:
        self._slopes, self._gradient, self._charge = slopes, gradient, charge

    def suffered(self) -> float:
        return self._charge

    def idealised(self) -> Objective:
        return Objective(self._gradient)

    def slopes(self) -> Array:
        return self._slopes

    def gradient(self) -> Array:
        return self._gradient

    charge = suffered
