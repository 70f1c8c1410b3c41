"""Where a controller aims: at a reference or a target, under a load, within limits."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import block_diag

from .._inputs import Array, norm
from .costs import Cost, QuadraticCost
from .design import Design
from .limits import Governor, Limits
from .observer import lift
from .plant import Plant, as_weight
from .preview import Preview
from .references import SetPoints

LOAD_RATE = 0.02  # the share of each round's surprise that enters the estimate of the load
HOLDING_WEIGHT = 0.1  # with no cost given, holding a reference costs this share of ignoring it
STEADY_TARGET = (
    0.2  # a revealed target is followed while it moves by less than this share of itself
)


class BeyondLimits(ValueError):
    """Made from a reference and the input that would hold it, so that both can change units."""

    def __str__(self) -> str:
        reference, input = self.args
        return (
            f"reference {reference} is unreachable: holding it takes the input {input}, which is "
            "outside input_limits"
        )


class Goal(NamedTuple):
    """What a round asks for. A rest is a state s* and the input u* that holds it, end to end."""

    rest: Array  # by the model, with no load
    cost: Cost  # what the round is charged, unless another cost is revealed
    reference: Array | None = None
    load_map: Array | None = None  # how a load and a bias of the estimate move the rest


class Course(NamedTuple):
    """What the feedback and the learner work with in one round."""

    aim: Array  # the rest that the learner's cost is measured from
    path: Array  # the (s, u) on the way there, which the feedback keeps the plant near
    disturbance: Array  # that of s - s*, which obeys the plant with each move of s* as one more
    unplanned: Array  # that of s less the path's state, which is what a policy acts on
    surprise: Array | None  # what the model and the load failed to predict, if it was measured
    move: Array  # the change of the goal's state
    feedforward: Array | None = None  # what the path adds to u* - K(s - s*)
    is_paced: bool = False  # whether the limits keep the aim short of the goal


class Steering:
    """Turns each round's goal into an aim for the feedback u* - K(s - s*).

    With `offset_free` it estimates a steady load, and aims at the rest that holds the goal under
    that load. This is the disturbance model of Pannocchia and Rawlings (2003).
    """

    def __init__(
        self, design: Design, K: Array, limits: Limits | None, offset_free: bool, leads: bool
    ) -> None:
        self._design, self._K, self._limits, self._offset_free = design, K, limits, offset_free
        self._plant = plant = design.plant
        self._n = n = plant.state_dim
        self._leads = leads and design.given_cost is None  # whether references get a `Preview`
        self.origin = np.zeros(n + plant.input_dim)
        self._aim = self._lead = self._last_goal = self.origin
        self.load, self.bias = np.zeros(n), np.zeros(n)  # means of the surprises and of the shifts
        self.load_share = 1.0  # of `LOAD_RATE`
        self.is_saturated = False
        self._governor = None
        # Clipping alone cannot lose a stable plant.
        if limits and not plant.is_stable and Plant(plant.closed_loop(K), plant.G).is_stable:
            self._governor = Governor(plant, K, limits)
        self._following: dict[int, tuple[Cost, Preview | None, Array | None]] = {}
        self._preview: Preview | None = None  # that of the last round
        self._lead_gain: Array | None = None
        self._still = self._lag = np.zeros(n)  # the latter is the path's state, less the aim's
        self._has_begun = False
        self._idle = self._revealed = self._goal_of(design.cost)  # for rounds with no reference

    @cached_property
    def set_points(self) -> SetPoints:
        return SetPoints(self._plant)

    def goal(self, reference: ArrayLike | None) -> Goal:
        """This round's goal. It changes nothing, and refuses a reference that cannot be held."""
        if reference is None:
            return self._idle
        r = self.set_points.as_reference(reference)
        outputs = self.set_points.outputs[len(r)]
        rest = outputs.inverse.dot(r)
        if self._limits:
            held = self.set_points.within(self._limits, rest, outputs.spare)
            if held is None and not self._offset_free:
                raise BeyondLimits(r, rest[self._n :])
            rest = rest if held is None else held
        cost, _, load_map = self.following(len(r))
        return Goal(rest, cost, r, load_map)

    def following(self, length: int) -> tuple[Cost, Preview | None, Array | None]:
        """For references of this length: the usual cost, the preview, and the `load_map`.

        With no cost given, the cost is ‖y - r‖² + R‖u - u*‖². The weight R ≤ 1 is so small that
        R‖u*‖² ≤ ε‖r‖², for ε = `HOLDING_WEIGHT`.
        """
        if length not in self._following:
            outputs, cost = self.set_points.outputs[length], self._design.given_cost
            C, preview, load_map = outputs.C, None, None
            if cost is None:
                holding = np.linalg.norm(outputs.inverse[self._n :], 2) ** 2
                cost = QuadraticCost(C.T @ C, HOLDING_WEIGHT / max(holding, HOLDING_WEIGHT))
                if self._leads:
                    with suppress(ValueError):  # a given K may run a plant that has no LQR gain
                        preview = Preview(self._plant, C, cost.R.item())
            if self._offset_free:
                seen = self._design.basis @ lift(C, self._design.basis) @ C
                weight = block_diag(seen.T @ seen, np.zeros((self._plant.input_dim,) * 2))
                load_map = outputs.with_least_input(self._load_map(weight))
            self._following[length] = cost.without_target(), preview, load_map
        return self._following[length]

    def reveal(self, cost: Cost) -> None:
        """With `offset_free`, aim at the target of the revealed costs while it holds steady."""
        if not self._offset_free or (cost.target is None and self._idle.rest is self.origin):
            return
        last = self._revealed
        new = self._revealed = last if cost is last.cost else self._goal_of(cost)
        move, size = (
            self._design.basis.dot(z[: self._n]) for z in (new.rest - last.rest, new.rest)
        )
        if new.rest is last.rest or norm(move) < STEADY_TARGET * norm(size):
            self._idle = new._replace(cost=self._design.cost)

    def advance(self, goal: Goal, w: Array | None, shift: Array | None = None) -> Course:
        """Begin a round, given w_{t-1}, or None if nothing was measured, and the observer's shift.

        In round 0, w is the state.
        """
        rest, before, n, plant = goal.rest, self._aim, self._n, self._plant
        is_first, self._has_begun = not self._has_begun, True
        surprise = w
        if w is None:
            w = self.expected_load(goal)
        elif goal.load_map is not None and not is_first:
            surprise, rate = w - self.load, self.load_share * LOAD_RATE
            self.load = self.load + rate * surprise
            if shift is not None:
                self.bias = self.bias + rate * (shift - self.bias)
        if rest is before is self.origin and self._lead_gain is None:
            return Course(rest, rest, w, w, surprise, self._still)
        lead = self._look_ahead(goal, w if is_first else self._last_goal[:n])
        move, self._last_goal = (rest + lead - self._last_goal)[:n], rest + lead
        if goal.load_map is not None:
            rest = rest + goal.load_map.dot(np.concatenate([self.load, self.bias]))
        led = rest + lead
        if self._limits and rest is not self.origin:
            rest, self.is_saturated = self._held(self._limits, rest, goal)
            led = self._held(self._limits, led, goal)[0] if lead.any() else rest
            lead = led - rest
        aim = rest
        if self._governor:
            here = before + self._lead
            if is_first:  # a move starts where the plant is
                outputs = self.set_points.outputs[plant.output_dim]
                here = outputs.inverse.dot(outputs.C.dot(w if shift is None else w + shift))
            if (paced := self._governor.approach(here, led)) is not led:
                aim = paced - lead
        self._aim, self._lead, is_paced = aim, lead, aim is not rest
        disturbance = w + (plant.F.dot(before[:n]) + plant.G.dot(before[n:]) - aim[:n])
        if (gain := self._lead_gain) is None:
            return Course(aim, aim, disturbance, disturbance, surprise, move, None, is_paced)
        # The path is that of an undisturbed copy, which steers to aim + lead under its own gain.
        planned = disturbance if is_first else before[:n] - aim[:n]
        lag = self._lag + planned
        push = lead[n:] - gain.dot(lag - lead[:n])
        self._lag = plant.F.dot(lag) + plant.G.dot(push)
        path, added = aim + np.concatenate([lag, push]), self._K.dot(lag) + push
        return Course(
            aim, path, disturbance, disturbance - planned, surprise, move, added, is_paced
        )

    def expected_load(self, goal: Goal) -> Array:
        return self._still if goal.load_map is None else self.load

    def restrain(self, course: Course, error: Array, feedback: Array, learnt: Array) -> Array:
        """The input: the feedback, and as much of the learnt term as the limits leave room for."""
        if not self._governor:
            return feedback + learnt
        if course.is_paced:  # the move takes all the room
            return feedback
        return self._governor.restrain(feedback, learnt, error)

    def _look_ahead(self, goal: Goal, start: Array) -> Array:
        """How far to steer from the goal's rest. A run of references sets off from `start`."""
        r, last = goal.reference, self._preview
        self._preview = preview = None if r is None else self.following(len(r))[1]
        if r is None or not preview:
            return self.origin
        if preview is not last:
            preview.start(start)
            self._lead_gain = preview.gain
            if self._governor:
                self._governor.pace_for(preview.gain)
        return preview.lead(r)

    def _held(self, limits: Limits, rest: Array, goal: Goal) -> tuple[Array, bool]:
        """The rest, or the nearest that is safe to aim at, and whether a reference is cut short."""
        spare = np.empty((len(rest), 0))
        if goal.reference is not None:
            spare = self.set_points.outputs[len(goal.reference)].spare
        if (held := self.set_points.within(limits, rest, spare)) is not None:
            return held, False
        if self._governor:
            rest = self.set_points.with_input(rest, limits.inside(rest[self._n :]))
        return rest, goal.reference is not None

    def _goal_of(self, cost: Cost) -> Goal:
        """The rest at which the cost is least, if it has a target, and otherwise 0."""
        if not isinstance(cost, QuadraticCost) or cost.target is None or not cost.Q.any():
            return Goal(self.origin, cost)
        n, m = self._plant.G.shape
        weight = block_diag(as_weight(cost.Q, "Q", n), as_weight(cost.R, "R", m))
        gradient = np.concatenate(cost.gradients(np.zeros(n), np.zeros(m)))
        rest = self.set_points.cheapest(weight).dot(-gradient / 2)
        return Goal(rest, cost, None, self._load_map(weight) if self._offset_free else None)

    def _load_map(self, weight: Array) -> Array:
        """(load, bias) ↦ the rest under that load which, once biased, has the least weight."""
        loaded, pull = self.set_points.under_load, self.set_points.cheapest(weight) @ weight
        return np.hstack([loaded - pull @ loaded, -pull[:, : self._n]])
