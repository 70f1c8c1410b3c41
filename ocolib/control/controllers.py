"""What every controller shares: the course of a round."""

import warnings
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_flag, as_vector, frozen
from .._interrupts import InterruptGuard
from .costs import Cost, QuadraticCost, ShiftedCost, as_cost
from .design import Design
from .limits import InputLimits, Limits
from .plant import Plant, as_gain
from .policies import DACClass
from .steering import Course, Goal, Steering

MAX_STATE = 1e100  # beyond it, squares and their sums could overflow
SATURATED = (
    "the reference needs an input outside input_limits, by the model and the load seen so far. "
    "The controller comes as near as the limits allow"
)


class Controller(ABC):
    """What every controller shares: a feedback u = -Ks, and the means to run it on a real plant.

    Each round, `act(state)` gives the input, and then `observe(cost)` may reveal the round's cost.
    Disturbances are inferred from the states, as w_{t-1} = s_t - F s_{t-1} - G u_{t-1} and
    w_{-1} = s_0. A controller that was interrupted in the middle of a round refuses to go on.

    Parameters
    ----------
    plant : Plant
        The model.
    K : array_like of shape (inputs, states)
        The feedback gain.
    cost : QuadraticCost, ConvexCost or FunctionCost, optional
        The usual cost, which a round without `observe` is charged. Its `target` is aimed at. By
        default it is ‖s‖² + ‖u‖², or ‖y‖² + ‖u‖² with an observer. In a round with a reference r,
        the default is ‖y - r‖² + R‖u - u*‖², with an R ≤ 1 that suits the plant. `LQR` and the
        learners then steer by a forecast of r, and wait two rounds to see that a new r stays.
    input_limits : (low, high), optional
        No input leaves this range. Each side is a number or has shape (inputs,), and may be
        infinite.
    observer : True or array_like of shape (states, outputs), optional
        With it, `act` takes the outputs y = Cs + noise in place of the state. Give a gain such as
        `plant.kalman_gain(process, sensor)`, or True for a fast filter that suits the plant.
    offset_free : bool, default False
        Whether to estimate a steady load, so that a constant reference is reached in spite of it,
        or of a wrong gain. This is the disturbance model of Pannocchia and Rawlings (2003).

    Attributes
    ----------
    rounds : int
        How many inputs it has given.

    Examples
    --------
    >>> from ocolib.control import LinearController, Plant
    >>> controller = LinearController(Plant(2, 1), K=1.5)
    >>> controller.act(2).tolist(), controller.observe()
    ([-3.0], 13.0)
    """

    policies: DACClass | None = None  # the class that it learns in, if it learns
    max_convex_rounds: float = np.inf  # how many rounds of a ConvexCost `simulate` will run
    _leads = True  # whether, with no cost given, a reference is followed along a forecast

    def __init__(
        self,
        plant: Plant,
        K: ArrayLike,
        cost: Cost | None = None,
        *,
        input_limits: InputLimits = None,
        observer: ArrayLike | None = None,
        offset_free: bool = False,
    ) -> None:
        self.design = design = Design(plant, cost, observer)
        self.plant, self.cost, self.observer = design.plant, design.cost, design.observer
        self.K = frozen(as_gain(K, plant))
        self.limits = None if input_limits is None else Limits(input_limits, plant.input_dim)
        self.offset_free = as_flag(offset_free, "offset_free")
        self.steering = Steering(design, self.K, self.limits, self.offset_free, self._leads)
        self.rounds = 0  # how many inputs it has given
        # Of the latest round: the state or its estimate, the input, and what was asked for.
        self._state, self._input = np.zeros(plant.state_dim), np.zeros(plant.input_dim)
        self._goal = self.steering.goal(None)
        self._shift: Array | None = None  # from the estimate to where the cost is charged
        self._unpaid: Course | None = None  # that round's course, until its cost is known
        self._notices: dict[str, bool] = {}  # each warning, and whether it has been given
        self._changing = InterruptGuard("controller")

    def set_point(self, reference: ArrayLike) -> tuple[Array, Array]:
        """The state s* and the input u* that hold a reference, by the model and with no load.

        Parameters
        ----------
        reference : array_like of shape (outputs,) or (states,)
            The value of Cs*, or of s* itself.

        Returns
        -------
        state : ndarray of shape (states,)
        input : ndarray of shape (inputs,)
            Where several inputs would do, it is the smallest, if the limits allow it.
        """
        rest = self.steering.goal(as_vector(reference, "reference")).rest
        return rest[: self.plant.state_dim], rest[self.plant.state_dim :]

    def act(
        self,
        state: ArrayLike | None,
        *,
        reference: ArrayLike | None = None,
        applied: ArrayLike | None = None,
    ) -> Array:
        """Begin a round: take the measurement, and return the input. A refusal changes nothing.

        Parameters
        ----------
        state : array_like of shape (states,), or None
            s_t, or with an observer y_t, of shape (outputs,). None says that no measurement came,
            and the model's prediction stands in.
        reference : array_like of shape (outputs,) or (states,), optional
            Where the outputs, or the whole state, should be in this round. It takes the place of
            the cost's `target`, and the cost is charged on the distances from `set_point`.
        applied : array_like of shape (inputs,), optional
            The input that really reached the plant in the last round, if it was not the one given.

        Returns
        -------
        ndarray of shape (inputs,)
            u_t.

        Examples
        --------
        >>> from ocolib.control import LQR, Plant
        >>> LQR(Plant(0.9, 0.1)).act(20, reference=20).round(9).tolist()
        [20.0]
        """
        seen = None if state is None else self._as_measurement(state)
        with self._changing:
            last = self._input
            if applied is not None:
                last = _bounded(as_vector(applied, "applied", self.plant.input_dim), "applied")
            goal = self.steering.goal(reference)
            if reference is not None:
                _bounded(goal.rest, "the state and the input that hold the reference")
            if self._unpaid:
                self._pay(self._goal.cost, last, self._unpaid)
            if reference is None:  # the cost just paid may have moved the target
                goal = self.steering.goal(None)
            self._decide()
            self._step(seen, goal, last if self.rounds else self._input)
        for notice, is_given in self._notices.items():
            if not is_given:
                self._notices[notice] = True
                warnings.warn(notice, RuntimeWarning, stacklevel=2)
        return self._input.copy()

    def observe(self, cost: Cost | None = None) -> float:
        """End the round, and learn from its cost. A refusal changes nothing.

        Parameters
        ----------
        cost : QuadraticCost, ConvexCost or FunctionCost, optional
            c_t. By default it is the usual cost.

        Returns
        -------
        float
            c_t(s_t, u_t). With an observer, s_t is the estimate, shifted to agree with y_t.
        """
        with self._changing:
            if not self._unpaid:
                raise ValueError("observe must follow act, once a round: no input awaits its cost")
            paid = self._goal.cost if cost is None else as_cost(cost, self.plant)
            return self._pay(paid, self._input, self._unpaid)

    def state_with_outputs(self, outputs: Array) -> Array:
        """The model's state that has these outputs, and is nearest to the observer's estimate.

        Parameters
        ----------
        outputs : ndarray of shape (outputs,)

        Returns
        -------
        ndarray of shape (states,)
        """
        assert self.observer
        return self._state + self.observer.shift(self._state, outputs)

    def _step(self, seen: Array | None, goal: Goal, last: Array) -> None:
        """Choose the input. Everything that can be refused has been checked."""
        plant, steering, n = self.plant, self.steering, self.plant.state_dim
        expected, shift = plant.F.dot(self._state) + plant.G.dot(last), None
        if seen is None:
            s = expected + steering.expected_load(goal)
            shift = steering.bias if self.observer and goal.load_map is not None else None
        elif self.observer:
            s = self.observer.estimate(expected, seen)
            shift = self.observer.shift(s, seen)
        else:
            s = seen
        w = s - expected if self.rounds else s
        course = steering.advance(goal, None if seen is None else w, shift)
        if steering.is_saturated:
            self._notices.setdefault(SATURATED, False)
        error = s - course.path[:n]
        u = course.path[n:] - self.K.dot(error)
        if (added := self._added(course, s, error)) is not None:
            u = steering.restrain(course, error, u, added) if self.policies else u + added
        self._state, self._goal, self._shift, self._unpaid = s, goal, shift, course
        self._input = self.limits.clip(u) if self.limits else u
        self.rounds += 1

    def _pay(self, cost: Cost, input: Array, course: Course) -> float:
        goal, steering, n = self._goal, self.steering, self.plant.state_dim
        s, u = self._state if self._shift is None else self._state + self._shift, input
        if goal.reference is not None:
            cost, s, u = cost.without_target(), s - goal.rest[:n], u - goal.rest[n:]
        value = cost.checked_value(s, u)
        with np.errstate(over="ignore", invalid="ignore"):
            self._learn(self._about_aim(cost, course.aim), self._state, input, course)
        if goal.reference is None:
            steering.reveal(cost)
        self._unpaid = None
        return value

    def _about_aim(self, cost: Cost, aim: Array) -> Cost:
        """The cost that the learner is shown, as a function of the distances from the aim."""
        goal, steering, n = self._goal, self.steering, self.plant.state_dim
        shift = self._shift
        if shift is not None and goal.load_map is not None:
            shift = shift - steering.bias  # the aim already makes up for that much
        if goal.reference is None and goal.rest is not steering.origin:  # it aims at a target
            is_aimed_at = cost is self.cost or (self.offset_free and cost.target is not None)
            if not (is_aimed_at and isinstance(cost, QuadraticCost)):
                full = aim[:n] if self._shift is None else aim[:n] + self._shift
                return ShiftedCost(cost, full, aim[n:])
            # About the cheapest rest, the linear terms cancel from each round to the next.
            cost = cost.centred()
        return cost if shift is None else ShiftedCost(cost, shift)

    def _as_measurement(self, value: ArrayLike) -> Array:
        plant = self.plant
        if self.observer:
            seen = as_vector(value, "state, which with an observer is y,", plant.output_dim)
        else:
            try:
                seen = as_vector(value, "state", plant.state_dim)
            except ValueError as error:
                if len(as_vector(value, "state")) != plant.output_dim:
                    raise
                advice = "To act on the outputs, make the controller with observer=True"
                raise ValueError(f"{error}. {advice}") from None
        if abs(seen).max() > MAX_STATE:
            raise ValueError(f"state must be below {MAX_STATE:g} in size: has the loop diverged?")
        return seen

    def _decide(self) -> None:
        """Settle this round's policy, or raise before anything has changed."""
        return

    @abstractmethod
    def _added(self, course: Course, state: Array, error: Array) -> Array | None:
        """What this round's policy adds to the feedback. `error` is the state, less the path's."""

    def _learn(self, cost: Cost, state: Array, input: Array, course: Course) -> None:
        """Take this round's cost into account. By default, do nothing."""
        return


def _bounded(vector: Array, name: str) -> Array:
    if abs(vector).max() > MAX_STATE:
        raise ValueError(f"{name} must be below {MAX_STATE:g} in size")
    return vector
