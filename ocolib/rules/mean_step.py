"""The mean step of chapter N, and its tracking version of chapter O."""

import math
from typing import Generic, TypeVar

import numpy as np

from .._inputs import Array, is_finite, norm
from ..domains.polytopes import Simplex
from ..domains.regularisers import Entropy, Mirror
from ..memory.age_weights import AgeWeights
from .base import NOT_FINITE, Round
from .running_mean import Past, RunningMean, over_ages
from .steps import Adaptive, Schedule, Step

COPIES = 12  # enough for every path of up to two million rounds
Weights = TypeVar("Weights", float, Array)


class MeanSteps(Generic[Weights]):
    """Mean steps that see the same slopes, each with its own weight λ = 1/γ.

    One of them has a vector for its point and a float for its weight, which is much the quickest.
    Several have a column and an entry each, so that the same formulas serve both.
    """

    def __init__(self, mirror: Mirror, ages: AgeWeights, weights: Weights) -> None:
        self.mirror, self._ages = mirror, ages
        self.weights: Weights = weights
        self.points = np.add.outer(mirror.first, weights)
        self.past_points = Past(self.points, ages.reach)
        self._past_weights = Past(weights, ages.reach)
        self._mean = RunningMean(ages, self.points.shape)  # of λ_s (∇R(x_s) - ∇R(x_1))

    def weighted_step(self, gradient: Array) -> Array:
        """λ_{t+1} times the next step from x_1, before it is brought back to the domain."""
        return _finite(self._mean.value - gradient / self._ages.total)

    def next_weights(self, slopes: Array, budgets: Weights) -> Weights:
        """The next adaptive weights: each round adds its gaps, divided by W · budget."""
        n = len(slopes)
        masses = self._past_weights.newest(n).T * self._ages.first(n)
        gaps = self.mirror.gaps(slopes, masses, self.past_points.newest(n))
        return _finite(self.weights + gaps / (self._ages.mass * budgets))

    def move(self, step: Array, weights: Weights) -> None:
        # A weight is 0 only while no slope has told one decision from another.
        if isinstance(weights, float):
            step = step / (weights or math.inf)
        else:
            step = step / np.where(weights > 0, weights, math.inf)
        self.points, duals = self.mirror.mirror_step(step)
        self.weights = weights
        self._mean.add(duals * weights)
        self.past_points.add(self.points)
        self._past_weights.add(weights)


class MeanRule:
    """One gradient step from the weighted mean of the remembered decisions."""

    def __init__(self, mirror: Mirror, ages: AgeWeights, step: Step) -> None:
        self._steps, self._reach = MeanSteps(mirror, ages, 0.0), ages.reach
        self._step, self._rounds = step, 0
        self._step.begin(1)
        self._pending: Array | None = None  # the move that the next `decide` makes

    @property
    def step_size(self) -> float:
        return 1 / self._step.weight if self._step.weight else math.inf

    def decide(self) -> Array:
        if self._pending is not None:
            if isinstance(self._step, Schedule):
                self._step.begin(self._rounds + 1)
                _require_step(self._pending, self._step.weight)
            self._steps.move(self._pending, self._step.weight)
            self._pending = None
        return self._steps.points

    def update(self, current: Round) -> None:
        size = self._step
        if isinstance(size, Adaptive):
            slopes = current.slopes()[: self._reach]
            step = self._steps.weighted_step(over_ages(slopes))  # refuses a slope that is NaN
            if size.budget:
                size.weight = float(self._steps.next_weights(slopes, size.budget))
        else:
            step = self._steps.weighted_step(current.gradient())
            _require_step(step, size.weight)
        self._pending = step
        self._rounds += 1


class TrackingRule:
    """Adaptive mean steps with budgets β, 4β, 16β, …, where β = r²/2, mixed by an entropic one."""

    def __init__(self, mirror: Mirror, ages: AgeWeights) -> None:
        self._reach = ages.reach
        self._budgets = mirror.max_divergence * 4.0 ** np.arange(COPIES)
        self._copies = MeanSteps(mirror, ages, np.zeros(COPIES))
        self._mixer = MeanSteps(Entropy().on(Simplex(COPIES)), ages, 0.0)
        self._first = self._decision = mirror.first

    @property
    def shares(self) -> Array:
        return self._mixer.points.copy()

    def decide(self) -> Array:
        return self._decision

    def update(self, current: Round) -> None:
        copies, mixer, first = self._copies, self._mixer, self._first[:, None]
        slopes = current.slopes()[: self._reach]
        step = copies.weighted_step(over_ages(slopes)[:, None])  # refuses a slope that is NaN
        if not self._budgets[0]:  # the domain is one point
            return
        weights = copies.next_weights(slopes, self._budgets)
        charges = (slopes[:, None] @ (copies.past_points.newest(len(slopes)) - first))[:, 0]
        mix = (
            mixer.weighted_step(over_ages(charges)),
            mixer.next_weights(charges, mixer.mirror.max_divergence),
        )
        copies.move(step, weights)
        mixer.move(*mix)
        self._decision = self._first + (copies.points - first).dot(mixer.points)


def _finite(value: Weights) -> Weights:
    if not (math.isfinite(value) if isinstance(value, float) else is_finite(value)):
        raise ValueError(NOT_FINITE)
    return value


def _require_step(step: Array, weight: float) -> None:
    if not norm(step) / weight < 1e300:
        raise ValueError("step_size times the loss's gradient overflows")
