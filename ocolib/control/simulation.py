"""Running a controller against disturbances, and scoring it against the best DAC in hindsight."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_array, as_instance, as_matrix, as_vector, frozen, in_round
from .._progress import with_progress
from ..objectives.objective import Objective
from ..objectives.python_function import PythonFunction
from ..rules.witness import Witness, witnessed_rounds
from ..solvers import Minimiser
from .controllers import Controller
from .costs import ConvexCost, Cost, FunctionCost, ShiftedCost, as_cost
from .linear import DAC
from .observer import Observer
from .plant import Plant, as_plant
from .policies import DACClass, as_policies
from .rounds import Response
from .steering import Goal

Costs = Cost | Iterable[Cost] | None
MAX_CONVEX_TERMS = 2000  # in the program of `best_dac`, which then takes up to a minute


@dataclass(frozen=True, eq=False)
class Trace:
    """One run of `simulate`. Its arrays are read-only, and its benchmark is found when asked for.

    Attributes
    ----------
    states : ndarray of shape (T + 1, states)
        The true s_0 … s_T, also where the controller had to estimate them.
    inputs : ndarray of shape (T, inputs)
    costs : ndarray of shape (T,)
    disturbances : ndarray of shape (T, states)
    set_points : ndarray of shape (T, states + inputs)
        Each round's s* and u*, end to end, from which its cost was measured. 0 with no reference.
    """

    states: Array
    inputs: Array
    costs: Array
    disturbances: Array
    cost_functions: tuple[Cost, ...] = field(repr=False)
    policies: DACClass | None
    set_points: Array | float = field(default=0.0, repr=False)
    references: Array | None = field(default=None, repr=False)
    noise: Array | None = field(default=None, repr=False)
    observer: Array | None = field(default=None, repr=False)
    given_cost: Cost | None = field(default=None, repr=False)
    is_model_right: bool = field(default=True, repr=False)
    witnesses: tuple[Witness, ...] = field(default=(), repr=False)

    @cached_property
    def hindsight(self) -> "Trace":
        """The same run under the best fixed policy of the class in which the controller learnt.

        That policy has the same observer, but no input limits and no estimate of the load.
        """
        if self.policies is None:
            raise ValueError(
                "this controller learns in no class of policies, so it has no benchmark: "
                "compare it with best_dac(DACClass(plant), disturbances)"
            )
        if not self.is_model_right:
            raise ValueError(
                "the plant was not the controller's model, so the class of policies has no "
                "benchmark on it: compare with LQR, or with best_dac(DACClass(true_plant), …)"
            )
        charged = np.hstack([self.states[:-1], self.inputs]) - self.set_points
        for t, cost in enumerate(self.cost_functions):
            if isinstance(function := getattr(cost, "joined", None), PythonFunction):
                function.require_value(charged[t], self.costs[t], t)
        for witness in self.witnesses:
            witness.confirm()
        world = self.disturbances, self.cost_functions, self.states[0]
        told: dict[str, Any] = {"references": self.references, "noise": self.noise}
        best = _best(self.policies, self.given_cost, self.observer, *world, **told)
        return simulate(best, *world, **told)

    @cached_property
    def regret_curve(self) -> Array:
        """The cumulative cost after each round, less that of `hindsight`."""
        return frozen(np.cumsum(self.costs - self.hindsight.costs))

    @property
    def policy_regret(self) -> float:
        """The total cost, less that of the best DAC in hindsight."""
        return float(self.regret_curve[-1])


def simulate(
    controller: Controller,
    disturbances: ArrayLike,
    costs: Costs = None,
    initial_state: ArrayLike | None = None,
    *,
    references: ArrayLike | None = None,
    noise: ArrayLike | None = None,
    plant: Plant | None = None,
    progress: bool = True,
) -> Trace:
    """Run a controller that has not yet acted, on a table of disturbances.

    Parameters
    ----------
    controller : Controller
    disturbances : array_like of shape (T, states)
        w_0 … w_{T-1}.
    costs : cost, or iterable of T costs, optional
        By default each round has the controller's usual cost.
    initial_state : array_like of shape (states,), default 0
    references : array_like of shape (outputs,) or (T, outputs), optional
        One reference, or one for each round. References for the whole state will do too.
    noise : array_like of shape (T, outputs), optional
        What is added to the outputs that an observer is shown.
    plant : Plant, optional
        The true plant, if it is not the controller's model. The disturbances and the initial state
        are then its own. It may have other states, such as a delay, if its C gives what the
        controller measures. Costs are then charged on the model's state that has those true
        outputs. A run on a wrong model has no `hindsight`.
    progress : bool, default True
        Whether a long run shows a progress bar.

    Returns
    -------
    Trace

    Examples
    --------
    >>> from ocolib import control
    >>> from ocolib.control import Plant, simulate
    >>> trace = simulate(control.LinearController(Plant(0, 1), K=0), [1, 0, 0])
    >>> trace.states.ravel().tolist(), trace.costs.tolist()
    ([0.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0])
    """
    as_instance(controller, "controller", Controller, "a controller, such as LQR(plant)")
    if controller.rounds:
        raise ValueError("controller has already acted, and a run starts at round 0: make another")
    # Everything is checked before round 0, so that a refusal leaves the controller fresh.
    model, n = controller.plant, controller.plant.state_dim
    true = model if plant is None else as_plant(plant)
    shows_state, shares_state = _compare(true, controller)
    w, s = _as_weather(true, disturbances, initial_state)
    r, goals = _as_goals(references, len(w), controller)
    functions = _as_costs(costs, goals, model)
    set_points = np.array([_charged_from(goal) for goal in goals])
    e = _as_noise(noise, len(w), model, controller.observer)
    general = sum(isinstance(cost, ConvexCost) for cost in functions)
    if general > controller.max_convex_rounds:
        raise ValueError(
            f"costs may hold at most {controller.max_convex_rounds} rounds of a ConvexCost for "
            f"this controller, whose time grows as their square; got {general}. Give it "
            "linearised=True, which has no limit"
        )
    states, inputs, paid, witnesses = [s], [], [], []
    for t, is_witnessed in zip(with_progress(range(len(w)), progress), witnessed_rounds()):
        try:
            shown = states[t] if shows_state else true.C.dot(states[t])
            seen = shown if e is None else shown + e[t]
            inputs.append(
                controller.act(seen) if r is None else controller.act(seen, reference=r[t])
            )
            paid.append(controller.observe(functions[t]))
            if controller.observer:  # it was charged for an estimate, and not for the truth
                s = states[t] if shares_state else controller.state_with_outputs(shown)
                paid[t] = functions[t].checked_value(
                    s - set_points[t, :n], inputs[t] - set_points[t, n:]
                )
            if is_witnessed and isinstance(functions[t], FunctionCost):
                witnesses.append(_witness(functions[t], model, abs(states[t]).max(), t))
        except ValueError as error:
            raise in_round(t, error) from error
        states.append(true.F.dot(states[t]) + true.G.dot(inputs[t]) + w[t])
    s, u, c = (frozen(np.array(rows)) for rows in (states, inputs, paid))
    gain = controller.design.observer_gain
    is_right = shares_state and np.array_equal(true.F, model.F) and np.array_equal(true.G, model.G)
    run = s, u, c, frozen(w), functions, controller.policies, frozen(set_points)
    return Trace(*run, r, e, gain, controller.design.given_cost, is_right, tuple(witnesses))


def best_dac(
    policies: DACClass,
    disturbances: ArrayLike,
    costs: Costs = None,
    initial_state: ArrayLike | None = None,
    *,
    references: ArrayLike | None = None,
    noise: ArrayLike | None = None,
    observer: ArrayLike | None = None,
) -> DAC:
    """The fixed policy of a class that has the least total cost, in hindsight.

    Parameters
    ----------
    policies : DACClass
    disturbances, costs, initial_state, references, noise
        As for `simulate`. One cost for all rounds becomes the result's usual cost.
    observer : True or array_like of shape (states, outputs), optional
        As for `Controller`.

    Returns
    -------
    DAC
        A controller that has not yet acted.

    Examples
    --------
    >>> from ocolib.control import DACClass, Plant, QuadraticCost, best_dac
    >>> best = best_dac(DACClass(Plant(0, 1), length=1), [1] * 5, QuadraticCost(R=0))
    >>> best.M.round(6).tolist()  # w repeats, so u = -w cancels it
    [[[-1.0]]]
    """
    usual = costs if isinstance(costs, Cost) else None
    world = disturbances, costs, initial_state
    return _best(as_policies(policies), usual, observer, *world, references, noise)


class FixedLearner(DAC):
    """A fixed policy that follows a reference as the learners do."""

    _leads = True


def _best(
    policies: DACClass,
    usual: Cost | None,
    observer: ArrayLike | None,
    disturbances: ArrayLike,
    costs: Costs,
    initial_state: ArrayLike | None,
    references: ArrayLike | None,
    noise: ArrayLike | None,
) -> DAC:
    plant, n = policies.plant, policies.plant.state_dim
    idle = FixedLearner(plant, policies.K, np.zeros(policies.shape), usual, observer=observer)
    w, s = _as_weather(plant, disturbances, initial_state)
    _, goals = _as_goals(references, len(w), idle)
    functions = _as_costs(None if costs is usual else costs, goals, plant)
    general = sum(isinstance(cost, ConvexCost) for cost in functions)
    if general > MAX_CONVEX_TERMS:
        raise ValueError(
            f"costs may hold at most {MAX_CONVEX_TERMS} rounds of a ConvexCost for the best policy "
            f"to be found; got {general}"
        )
    e = _as_noise(noise, len(w), plant, idle.observer)
    surprises, misses = np.vstack([s, w[:-1]]), np.zeros_like(w)
    if idle.observer and e is not None:
        surprises, misses = idle.observer.unroll(s, w, e)
    response, total = Response(policies), Objective(np.zeros(policies.dim))
    with np.errstate(over="ignore", invalid="ignore"):
        for t, (cost, goal) in enumerate(zip(functions, goals)):
            course = idle.steering.advance(goal, surprises[t])
            response.advance(course.disturbance, course.unplanned, course.feedforward)
            if idle.observer or course.aim is not idle.steering.origin:
                offset = course.aim - _charged_from(goal)
                cost = ShiftedCost(cost, offset[:n] + misses[t], offset[n:])
            total += cost.compose(response.state, response.input)
        if not np.isfinite(total.value(np.zeros(policies.dim))):
            raise ValueError("costs must be finite, but overflow on these disturbances")
    M = policies.unflatten(Minimiser(policies)(total, 0.0))
    return FixedLearner(plant, policies.K, M, idle.design.given_cost, observer=observer)


def _witness(cost: Cost, plant: Plant, size: float, t: int) -> Witness:
    """The cost's values far from the run, since it may be flat where it was charged."""
    n, m = plant.G.shape
    maps, far = np.eye(n + m, n + m + 1, k=1), 1e3 * max(size, 1.0) * np.cos(t + np.arange(n + m))
    return Witness(cost.compose(maps[:n], maps[n:]), [far, -far], t)


def _charged_from(goal: Goal) -> Array:
    """The (s, u) from which a round's cost measures: the set point, if it has a reference."""
    return np.zeros(len(goal.rest)) if goal.reference is None else goal.rest


def _as_goals(
    value: ArrayLike | None, T: int, controller: Controller
) -> tuple[Array | None, list[Goal]]:
    """Each round's reference, and its goal."""
    plant, steering = controller.plant, controller.steering
    if value is None:
        return None, [steering.goal(None)] * T
    rows = as_array(value, "references")
    if rows.shape == (T,) and plant.output_dim == 1:
        rows = rows[:, None]
    elif rows.shape[:1] != (T,) or rows.ndim != 2:
        if rows.size not in (plant.output_dim, plant.state_dim):
            raise ValueError(
                f"references must be one reference, or have shape {T, plant.output_dim}, a row for "
                f"each round; got {rows.shape}"
            )
        rows = np.tile(as_vector(rows, "references"), (T, 1))
    goals = []
    for t, row in enumerate(rows):
        try:
            goals.append(steering.goal(row))
        except ValueError as error:
            raise in_round(t, error) from error
    return frozen(rows), goals


def _as_noise(
    value: ArrayLike | None, T: int, plant: Plant, observer: Observer | None
) -> Array | None:
    """Each round's noise on the outputs, or None where the state is seen."""
    if not observer:
        if value is not None:
            raise ValueError("noise is added to the outputs, so the controller needs an observer")
        return None
    shape = T, plant.output_dim
    noise = np.zeros(shape) if value is None else as_matrix(value, "noise")
    if noise.shape != shape:
        raise ValueError(f"noise must have shape {shape}, a row for each round; got {noise.shape}")
    return frozen(noise)


def _compare(true: Plant, controller: Controller) -> tuple[bool, bool]:
    """Whether the controller is shown the true state, and whether its model's state is that one."""
    model = controller.plant
    if true.input_dim != model.input_dim:
        raise ValueError(
            f"plant must have {model.input_dim} inputs, as the controller's model has; "
            f"got {true.input_dim}"
        )
    if not controller.observer and true.state_dim == model.state_dim:
        return True, True
    wanted = model.output_dim if controller.observer else model.state_dim
    if true.output_dim != wanted:
        raise ValueError(
            f"plant must have a C with {wanted} rows, which give what the controller measures; "
            f"got {true.output_dim}"
        )
    true.require_outputs("the controller")
    return False, bool(controller.observer) and np.array_equal(true.C, model.C)


def _as_weather(
    plant: Plant, disturbances: ArrayLike, start: ArrayLike | None
) -> tuple[Array, Array]:
    n, w = plant.state_dim, as_matrix(disturbances, "disturbances")
    if w.shape[1] != n:
        raise ValueError(
            f"disturbances must have shape (T, {n}), a row for each round; "
            f"got {np.shape(disturbances)}"
        )
    return w, np.zeros(n) if start is None else as_vector(start, "initial_state", n)


def _as_costs(costs: Costs, goals: list[Goal], plant: Plant) -> tuple[Cost, ...]:
    """What each round is charged."""
    T = len(goals)
    if costs is None:
        return tuple(goal.cost for goal in goals)
    if isinstance(costs, Iterable):
        functions = [as_cost(cost, plant, "each of costs") for cost in islice(costs, T + 1)]
    else:
        functions = [as_cost(costs, plant, "costs")] * T
    if len(functions) != T:
        got = len(functions) if len(functions) < T else "more"
        raise ValueError(f"costs must hold one cost for each of the {T} rounds; got {got}")
    has_references = goals[0].reference is not None
    return tuple(cost.without_target() if has_references else cost for cost in functions)
