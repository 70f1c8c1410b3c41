"""Running a controller on an identified model, in the units of the record."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space, orth

from .._inputs import Array, as_instance, as_vector
from .costs import ConvexCost, Cost, FunctionCost, GeneralCost, QuadraticCost
from .ftrl import FTRLController
from .limits import InputLimits, Limits
from .plant import Plant, as_weight
from .steering import BeyondLimits, Goal


class Units(NamedTuple):
    """A signal's value is offset + unit · (its standard value)."""

    offset: Array
    unit: Array
    names: tuple[str, ...]

    def standard(self, value: Any, name: str) -> Array:
        labels = list(value.axes[-1]) if hasattr(value, "axes") else []
        if len(labels) == len(set(labels)) and set(labels) == set(self.names):
            value = value[list(self.names)]  # pandas pairs by label
        return (as_vector(value, name, len(self.unit)) - self.offset) / self.unit

    def value(self, standard: Array) -> Array:
        return self.offset + self.unit * standard


class StartingAtRest(FTRLController):
    """Its first guess is that the plant is at rest where it is first seen, and not at 0."""

    def _step(self, seen: Array | None, goal: Goal, last: Array) -> None:
        if not self.rounds and seen is not None:
            rest = self.steering.set_points.outputs[len(seen)].inverse @ seen
            self._state, last = np.split(rest, [self.plant.state_dim])
        super()._step(seen, goal, last)


class ModelController:
    """What `Model.controller` returns. It runs in a loop of your own, in the record's units.

    Attributes
    ----------
    standardised : FTRLController
        The controller inside, with its `guard` and its policy. Its signals are the distances from
        the model's offsets, in standard deviations of the record.
    """

    def __init__(
        self,
        plant: Plant,
        gain: Array,
        inputs: Units,
        outputs: Units,
        cost: Cost | None,
        *,
        input_limits: InputLimits = None,
        **options: Any,
    ) -> None:
        if taken := {"observer", "policies"} & set(options):
            raise ValueError(
                f"{taken.pop()} comes from the model. To choose it, use FTRLController(model.plant)"
            )
        self._inputs, self._outputs, self._C = inputs, outputs, plant.C
        self._limits = None if input_limits is None else Limits(input_limits, plant.input_dim)
        if self._limits:
            low, high = (
                np.array([self._limits.low, self._limits.high]) - inputs.offset
            ) / inputs.unit
            input_limits = low, high
        plant = Plant(plant.F, plant.G * inputs.unit, plant.C / outputs.unit[:, None])
        self.standardised = StartingAtRest(
            plant,
            self._of_state(cost),
            input_limits=input_limits,
            observer=gain * outputs.unit,
            **options,
        )
        target = outputs.offset if cost is None or cost.target is None else cost.target
        self._reference = outputs.standard(target, "target")
        rests = null_space(np.hstack([np.eye(plant.state_dim) - plant.F, -plant.G]))
        self._holdable = orth(plant.C @ rests[: plant.state_dim], 1e-9)

    def act(
        self,
        outputs: ArrayLike | None,
        *,
        reference: ArrayLike | None = None,
        applied: ArrayLike | None = None,
    ) -> Array:
        """Begin a round: take the measurement, and return the input. A refusal changes nothing.

        Parameters
        ----------
        outputs : array_like of shape (outputs,), or None
            y_t. None says that no measurement came.
        reference : array_like of shape (outputs,), optional
            Where the outputs should be. By default it is the cost's `target`, or else the model's
            `output_offset`. With fewer inputs than outputs, the nearest steady outputs are held.
        applied : array_like of shape (inputs,), optional
            The input that really reached the plant in the last round, if it was not the one given.

        Returns
        -------
        ndarray of shape (inputs,)
            u_t.
        """
        inputs, read = self._inputs, self._outputs.standard
        aim = self._reference if reference is None else read(reference, "reference")
        try:
            standard = self.standardised.act(
                None if outputs is None else read(outputs, "outputs"),
                reference=self._holdable @ (aim @ self._holdable),
                applied=None if applied is None else inputs.standard(applied, "applied"),
            )
        except BeyondLimits as error:
            raise BeyondLimits(self._outputs.value(aim), inputs.value(error.args[1])) from None
        input = inputs.value(standard)
        return self._limits.clip(input) if self._limits else input  # rounding may cross a limit

    def observe(self, cost: Cost | None = None) -> float:
        """End the round. Call it only if the round's cost is not the usual one, or to read it.

        Parameters
        ----------
        cost : QuadraticCost, ConvexCost or FunctionCost, optional
            A cost of y - r and u - u*, as for `Model.controller`. Its `target` is not used.

        Returns
        -------
        float
            What the round cost.
        """
        return self.standardised.observe(self._of_state(cost))

    def _of_state(self, cost: Cost | None) -> Cost | None:
        """A cost of the outputs and the inputs, as one of the state and the standard inputs."""
        if cost is None:
            return None
        C, D = self._C, np.diag(self._inputs.unit)
        as_instance(cost, "cost", Cost, "a QuadraticCost, a ConvexCost or a FunctionCost")
        if isinstance(cost, QuadraticCost):
            Q = as_weight(cost.Q, "Q, which here weighs the outputs,", len(C))
            R, sized = as_weight(cost.R, "R", len(D)), cost.fitted(len(C), len(D))
            q, r = (None if g is None else g @ M for g, M in ((sized.q, C), (sized.r, D)))
            return QuadraticCost(C.T @ Q @ C, D @ R @ D, q=q, r=r)
        assert isinstance(cost, GeneralCost)
        if isinstance(cost, FunctionCost):
            return FunctionCost(partial(_chained, cost.fitted(len(C), len(D)), C, D))
        return ConvexCost(partial(_composed, cost.function, C, D))


def _composed(function: Any, C: Array, D: Array, s: Any, u: Any) -> Any:
    return function(C @ s, D @ u)


def _chained(cost: Cost, C: Array, D: Array, s: Array, u: Array) -> Any:
    in_y, in_u = cost.gradients(C @ s, D @ u)
    return cost.value(C @ s, D @ u), (in_y @ C, in_u @ D)
