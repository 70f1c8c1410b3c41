"""Stepping in when learning on a wrong model does harm.

The *surprise* is the squared size of what the model failed to predict. Under a right model it is
the disturbance, and no input changes it. Under a wrong one the inputs feed it, and the learner can
chase its own errors. So when the surprise and the cost rise, the guard pauses the learnt term and
sees whether the surprise goes away. This is a precaution, with no proof of stability.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from .._inputs import Array
from .design import Design

RATE = 0.15  # of the moving averages
FADE = 0.9  # of the recent peaks, each round
RISE = 4.0  # an alarm needs the surprise at this multiple of its usual level,
COST_RISE = 2.0  # and the cost at this multiple of what the feedback alone paid
FALL = 0.4  # the learner is at fault if a pause brings the surprise below this share
SLIGHT = 0.1  # a learnt term below this share of the surprise is unlikely to have caused it
ONE_SIDED = 0.35  # a surprise keeps its direction if averaging leaves this share of it
ESCALATION = 10.0  # no alarm is excused at this multiple of the first one's level
BLOCK = 12  # rounds. The first pause lasts two blocks, and one that is judged at least three
PROMPT, PATIENCE = 10, 16  # an alarm within so many rounds may take a pause so many times as long
WINDOW = 100  # rounds, after which a calmer level becomes the usual one
CUT, LEAST_TRUST = 0.1, 1e-4  # a fault multiplies the trust by the first, down to the second
RECOVERY = 0.005  # the growth of the trust in a round, which halves with each further fault
FORGIVENESS = 1000  # rounds at full trust, after which one fault is forgotten


class Sizes(NamedTuple):
    """The squared sizes of a round, in measures that no choice of units changes."""

    surprise: float
    cost: float
    input: float
    move: float  # of the set point
    learnt: float
    drift: float  # the moving average of the surprise as a vector, in which swings cancel


class Gauge:
    """Measures the `Sizes` of each round."""

    def __init__(self, design: Design) -> None:
        G, size, (_, Q, R) = design.plant.G, design.basis.T @ design.basis, design.regulator
        (n, m), push = G.shape, G.T @ size @ G
        # A little of the state counts as surprise, so that rounding errors raise no alarm.
        self._weights = block_diag(size, 1e-20 * size, Q, R, push, size, push, size)
        self._sums = block_diag(*(np.ones(length) for length in (2 * n, n + m, m, n, m, n)))
        self._drift = np.zeros(n)

    def __call__(
        self, surprise: Array, state: Array, error: Array, input: Array, move: Array, learnt: Array
    ) -> Sizes:
        self._drift = self._drift + RATE * (surprise - self._drift)
        z = np.concatenate([surprise, state, error, input, input, move, learnt, self._drift])
        return Sizes(*self._sums.dot(z * self._weights.dot(z)).tolist())


class Level:
    """A signal's moving average, its peak since the last look, and what is usual for it."""

    def __init__(self) -> None:
        self.now = self.peak = self.usual = 0.0

    def add(self, value: float) -> None:
        self.now += RATE * (value - self.now)
        self.peak = max(self.peak, self.now)

    def take_peak(self) -> float:
        peak, self.peak = self.peak, 0.0
        return peak


class Guard:
    """Sets `share`, the part of the learnt term that is played. It starts with a pause."""

    def __init__(self) -> None:
        self.trust, self.faults, self.alarms = 1.0, 0, 0
        self.is_paused = True
        self._surprise, self._cost, self._learnt = Level(), Level(), Level()
        self._recent_surprise = 0.0  # its fading peak
        self._excused = self._outside = 0.0  # levels that pass for some rounds, and for hundreds
        self._recent_inputs = deque([0.0] * 5, maxlen=5)  # their fading peak, in the last rounds
        self._age = self._trusted = 0  # rounds since a pause began or ended, and at full trust
        self._played = 0  # rounds between the last two pauses
        self._at_alarm = self._at_first_alarm = 0.0
        self._is_excusable = self._is_slight = self._is_swell = False  # of the latest alarm
        self._blocks: list[float] = []  # the peak of the surprise in each block of this pause
        self._record, self._records = 0.0, 0  # the highest usual level, and how often it rose

    @property
    def share(self) -> float:
        return 0.0 if self.is_paused else self.trust

    @property
    def load_share(self) -> float:
        """How fast a load may be estimated. That loop is the suspect if a pause does not help."""
        return 0.5**self._records

    def watch(self, sizes: Sizes) -> None:
        self._excuse(sizes.surprise, sizes.input, sizes.move)
        self._surprise.add(sizes.surprise)
        self._cost.add(sizes.cost)
        self._learnt.add(sizes.learnt)
        self._age += 1
        if self.is_paused:
            if self._age % BLOCK == 0:
                self._end_block()
        elif (
            self._surprise.now > RISE * max(self._surprise.usual, self._excused, self._outside)
            and self._cost.now > COST_RISE * self._cost.usual
        ):
            self._pause(sizes.drift)
        else:
            self._relax()

    def _excuse(self, surprise: float, input: float, move: float) -> None:
        """Let a new set point pass, and a gust: a leap of the surprise with none of the inputs."""
        inputs, leap = self._recent_inputs, RISE * self._recent_surprise
        inputs.append(max(FADE * inputs[-1], input))
        is_gust = surprise > leap and surprise * inputs[0] >= leap * inputs[-1]
        self._excused = max(FADE * self._excused, move, surprise / 2 if is_gust else 0.0)
        self._recent_surprise = max(FADE * self._recent_surprise, surprise)

    def _pause(self, drift: float) -> None:
        self.is_paused, self._at_alarm, self._blocks = True, self._surprise.now, []
        self._played, self._age, self._trusted = self._age, 0, 0
        self.alarms += 1
        # Each excuse lets the next rise go higher. With no ceiling, a loop could diverge by steps.
        self._at_first_alarm = self._at_first_alarm or self._at_alarm
        has_escalated = self._at_alarm > ESCALATION * self._at_first_alarm
        self._is_excusable = self._played > WINDOW / 2 and not has_escalated
        # Noise can raise one alarm by chance. But even a slight term can pump a loop that rings.
        self._is_slight = self.alarms == 1 and self._learnt.now < SLIGHT * self._at_alarm
        # The echo of a delay swings to and fro. A load that swells keeps its direction.
        is_one_sided = drift > ONE_SIDED * self._at_alarm
        self._is_swell = self._is_excusable and is_one_sided and not self.faults
        self._surprise.take_peak()

    def _end_block(self) -> None:
        blocks, cost = self._blocks, self._cost.take_peak()
        blocks.append(level := self._surprise.take_peak())
        if len(blocks) == 1 and self._is_swell and self._surprise.now > self._at_alarm:
            # It still grows without the learner, so a longer pause would only lose the gain.
            self.is_paused, self._age, self._outside = False, self._played, level
            return
        # The least length doubles, so that it comes to outlast any ringing of the feedback.
        least = 3 * 2 ** (self.faults + self._records) if self.alarms else 2
        if len(blocks) < least:
            return
        if self.alarms:
            # A rise that comes as soon as the learner is back is its doing, and is waited out.
            is_prompt = self._played < (WINDOW / 2 if self.faults else PROMPT)
            is_awaited = level < 0.85 * blocks[-2] or (is_prompt and len(blocks) < PATIENCE * least)
            if is_awaited and level > 2 * self._surprise.usual:
                return
            self._judge(level, is_prompt)
        level = max(level, min(blocks[-2], 2 * level))  # one block may be calm by chance
        self._surprise.usual, self._cost.usual = level, cost
        self._record = max(self._record, level)
        self.is_paused, self._age = False, 0

    def _judge(self, level: float, is_prompt: bool) -> None:
        """The learner is at fault if the surprise fell without it, or rose as soon as it played."""
        has_fallen = level < FALL * self._at_alarm
        # What went on rising without the learner, after a long calm with it, came from outside.
        is_outside = self._is_excusable and self._blocks[0] > 1.5 * self._at_alarm
        if is_prompt or (has_fallen and not (is_outside or self._is_slight or self._is_swell)):
            self.faults += 1
            self.trust = max(CUT * self.trust, LEAST_TRUST)
        elif is_outside and has_fallen:
            self._outside = max(self._blocks) / 2
        if level > 2 * self._record:
            self._records += 1

    def _relax(self) -> None:
        if self._age % WINDOW == 0:
            self._surprise.usual = min(self._surprise.usual, self._surprise.take_peak())
            self._cost.usual = min(self._cost.usual, COST_RISE * self._cost.take_peak())
            self._outside *= 0.8
        if self.trust < 1:
            self.trust = min(1.0, self.trust * (1 + RECOVERY / 2 ** (self.faults - 1)))
        elif self.faults:
            self._trusted += 1
            if self._trusted % FORGIVENESS == 0:
                self.faults -= 1
