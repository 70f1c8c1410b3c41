"""Following a reference by looking ahead, along a forecast of it."""

import numpy as np
from scipy.linalg import pinvh

from .._inputs import Array
from .forecast import MAX_HORIZON, REPEATS, Forecast
from .plant import Plant
from .riccati import lyapunov

FADED = 1e-3  # the horizon ends where a step has this share of its size left to go
ONSET = 30  # rounds of a gradual start, for each unit of area by which a step goes the wrong way


class Preview:
    """The optimal tracker of Σ ‖Cs - r‖² + R‖u‖², scaled so that it reaches a constant r.

    Its input is -`gain` · s plus a weighted sum of the coming references, which is the same as
    aiming at a weighted mean of rests. Given the true future, it follows a sine with no lag, and
    where the input is too dear it follows less of it.
    """

    def __init__(self, plant: Plant, C: Array, R: float) -> None:
        G, Q, (n, m) = plant.G, C.T @ C, plant.G.shape
        try:
            K = plant.lqr_gain(Q, R)
        except ValueError:  # the outputs miss a mode that lasts
            Q = Q + 1e-8 * Q.trace() * np.eye(n)
            K = plant.lqr_gain(Q, R)
        loop = plant.closed_loop(K)
        per_price = np.linalg.inv(R * np.eye(m) + G.T @ lyapunov(loop, Q + R * K.T @ K) @ G)
        held = np.linalg.solve(np.eye(n) - loop, G)  # the state under a steady push on the input
        reached = C @ held
        # Unscaled, outputs that can be held would get over 0.9 of the way, and others nowhere.
        scale = pinvh(reached @ per_price @ reached.T, atol=0.5, rtol=0)
        push = per_price @ reached.T @ scale  # r ↦ the push that holds it
        # How much of the outputs' answer to that push is still to come, after 0, 1, … rounds.
        left, state = [reached], loop @ held
        while len(left) < MAX_HORIZON and (abs(C) @ abs(state @ push)).max() > FADED:
            left.append(C @ state)
            state = loop @ state
        rests = np.vstack([held, np.eye(m) - K @ held]) @ per_price
        weights = np.einsum("zi,kji,jp->zpk", rests, -np.diff(left, axis=0, append=0), scale)
        self.gain, self._C, self._horizon = K, C, len(left)
        self._weights = weights.reshape(n + m, -1)
        to_go = np.einsum("kpi,ip->pk", left, push)  # of a step of each output
        self._briefs = 2 * ((to_go**2).sum(axis=1) + REPEATS)  # twice the time that a step takes
        self._onsets = ONSET * np.maximum(to_go - 1, 0).sum(axis=1)
        self._forecasts: list[Forecast] = []

    def start(self, state: Array) -> None:
        """Forget the past, as if the reference had long stood at this state's outputs."""
        each = zip(self._C.dot(state), self._briefs, self._onsets)
        self._forecasts = [Forecast(self._horizon, *parameters) for parameters in each]

    def lead(self, reference: Array) -> Array:
        """Take this round's reference. Return the rest to steer to, less the one that holds it."""
        ahead = [one.after(r) - r for one, r in zip(self._forecasts, reference.tolist())]
        return self._weights.dot(np.concatenate(ahead))
