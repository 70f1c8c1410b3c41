"""Section E.1: control as a game with memory, whose decisions are policies."""

import math
from collections import deque
from functools import cached_property

import numpy as np

from .._inputs import Array, frozen
from ..objectives.objective import Objective
from ..rules.base import Round
from ..rules.linearised import Tangent
from .costs import Cost, ShiftedCost
from .policies import DACClass


class Response:
    """Round t's state and input as affine maps of x, had the policy x been played from the start.

    `state` and `input` act on (1, x). They are Eqs. 14 and 15 as a recursion, so the plant's whole
    past is in them, uncut, and a round costs the same at any t.
    """

    def __init__(self, policies: DACClass) -> None:
        self._policies, (length, inputs, states) = policies, policies.shape
        self._recent = np.zeros((length, 1, states))  # w_{t-1}, w_{t-2}, …
        self._selector = policies.fade[:, None, None] * np.eye(inputs)[:, None, :, None]
        self.state = np.zeros((states, 1 + policies.dim))
        self.input = np.zeros((inputs, 1 + policies.dim))
        self.learnt = self.input[:, 1:]  # x ↦ Σ_s M^[s] w_{t-s}
        self.feedforward = np.zeros(inputs)  # what following a reference adds to any policy
        fading = math.log(1e-16 / policies.kappa**2) / math.log(max(policies.rho, 0.1))
        self.ages = math.ceil(fading) + length  # after which a disturbance is lost in rounding
        self._past: deque[Array] = deque(maxlen=self.ages)  # w, newest first

    def advance(
        self, disturbance: Array, unplanned: Array | None = None, feedforward: Array | None = None
    ) -> None:
        """Move to round t, given w_{t-1}. Round 0 takes w_{-1} = s_0. Old maps are left intact.

        Where a feedforward already deals with a part of w, policies act on the `unplanned` rest.
        """
        plant = self._policies.plant
        measured = self._policies.basis.dot(disturbance if unplanned is None else unplanned)
        self._recent = np.concatenate([measured[None, None], self._recent[:-1]])
        self._past.appendleft(measured)
        self.learnt = (self._selector * self._recent).reshape(plant.input_dim, -1)
        self.state = plant.F.dot(self.state) + plant.G.dot(self.input)
        self.state[:, 0] += disturbance
        self.input = -self._policies.K.dot(self.state)
        self.input[:, 1:] += self.learnt
        if feedforward is not None:
            self.feedforward = feedforward
            self.input[:, 0] += feedforward

    def by_age(self, in_s: Array, in_u: Array) -> Array:
        """The slopes in x_t, x_{t-1}, … of a cost with these gradients in s_t and u_t."""
        policies, w = self._policies, np.array(self._past)
        loop, carried = policies.plant.closed_loop(policies.K), in_s - in_u.dot(policies.K)
        in_learnt = [in_u]
        for _ in range(len(w) - 1):
            in_learnt.append(carried.dot(policies.plant.G))
            carried = carried.dot(loop)
        padded = np.vstack([w, np.zeros((policies.length, w.shape[1]))])
        windows = padded[np.arange(len(w))[:, None] + np.arange(policies.length)]
        return np.einsum("s,ki,ksj->ksij", policies.fade, in_learnt, windows).reshape(len(w), -1)


class ControlRound(Round):
    """f_t(h) = c_t(s, u). The plant has summed the true history, into the state that it showed."""

    def __init__(self, cost: Cost, response: Response, state: Array, input: Array) -> None:
        self.cost, self.response, self._state, self._input = cost, response, state, input
        self._idealised: list[Objective] = []  # found once, and shared with the rounds of `at`

    def at(self, state: Array, input: Array) -> "ControlRound":
        """The same round, had other decisions led to this state and input."""
        other = ControlRound(self.cost, self.response, state, input)
        other._idealised = self._idealised
        return other

    def linearised_if(self, kinds: tuple[type[Cost], ...]) -> Round:
        """The round's tangent if its cost is of one of these kinds, and otherwise the round."""
        given = self.cost.original if isinstance(self.cost, ShiftedCost) else self.cost
        return Tangent(self) if isinstance(given, kinds) else self

    def at_rest(self) -> float:
        """The cost of the state and the input 0."""
        return self.cost.value(0 * self._state, 0 * self._input)

    def suffered(self) -> float:
        return self.cost.value(self._state, self._input)

    def idealised(self) -> Objective:
        if not self._idealised:
            objective = self.cost.compose(self.response.state, self.response.input)
            frozen(objective.gradient)
            if objective.hessian is not None:
                frozen(objective.hessian)
            self._idealised.append(objective)
        return self._idealised[0]

    def slopes(self) -> Array:
        return self.response.by_age(*self._gradients)

    def gradient(self) -> Array:
        (in_s, in_u), response = self._gradients, self.response
        return in_s.dot(response.state[:, 1:]) + in_u.dot(response.input[:, 1:])

    def charge(self) -> float:
        (in_s, in_u), S, U = self._gradients, self.response.state, self.response.input
        return float(in_s.dot(self._state - S[:, 0]) + in_u.dot(self._input - U[:, 0]))

    @cached_property
    def _gradients(self) -> tuple[Array, Array]:
        return self.cost.gradients(self._state, self._input)
