"""Playing any rule on a plant."""

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_flag
from ..domains.base import as_member
from ..rules.base import Rule
from .controllers import Controller
from .costs import Cost
from .guard import Gauge, Guard
from .limits import InputLimits
from .policies import DACClass, as_policies
from .rounds import ControlRound, Response
from .steering import Course

STEPPED_IN = (
    "the guard has turned the learnt term down, because the model's errors grew with it and fell "
    "without it. The model may lack a delay, or have a wrong gain"
)


class RuleController(Controller):
    """Plays the disturbance-action policies that any rule decides on (Section E.1).

    The rule sees an ordinary game with memory. Its domain is `policies`, and a decision is
    `policies.flatten(M)`. Each decision is checked, and one outside the class is refused.

    Parameters
    ----------
    policies : DACClass
        The class to learn in. It names the plant and the feedback gain.
    rule : Rule
        Any object with `decide()` and `update(round)`, as in `ocolib.rules`.
    cost, input_limits, observer, offset_free
        As for `Controller`.
    guard : bool, default False
        As for `FTRLController`. Left off, each decision is played as it is.

    Attributes
    ----------
    rule : Rule
    guard : Guard or None
        Its `share` is the part of the learnt term that is played now, and `faults` counts the
        times that it blamed the learner.

    Examples
    --------
    >>> import numpy as np
    >>> from ocolib import control
    >>> policies = control.DACClass(control.Plant(0, 1), length=1)
    >>> class Descent:
    ...     x = np.zeros(policies.dim)
    ...     def decide(self):
    ...         return self.x
    ...     def update(self, current):
    ...         self.x = policies.project(self.x - 0.1 * current.gradient())
    ...
    >>> controller = control.RuleController(policies, Descent())
    >>> trace = control.simulate(controller, np.ones(100))
    >>> controller.M.round(3).tolist()  # (1 + M)² + M² is least at M = -1/2
    [[[-0.5]]]
    """

    policies: DACClass

    def __init__(
        self,
        policies: DACClass,
        rule: Rule,
        cost: Cost | None = None,
        *,
        input_limits: InputLimits = None,
        observer: ArrayLike | None = None,
        guard: bool = False,
        offset_free: bool = False,
    ) -> None:
        plant = as_policies(policies).plant
        if not all(callable(getattr(rule, name, None)) for name in ("decide", "update")):
            raise ValueError(f"rule must have the methods decide and update; got {rule!r:.80}")
        super().__init__(
            plant,
            policies.K,
            cost,
            input_limits=input_limits,
            observer=observer,
            offset_free=offset_free,
        )
        self.policies, self.rule = policies, rule
        self._response, self._decision = Response(policies), np.zeros(policies.dim)
        self.guard = Guard() if as_flag(guard, "guard") else None
        if self.guard:
            self._gauge = Gauge(self.design)
            self._step_map = np.hstack([plant.F, plant.G])
            self._last_input = np.zeros(plant.input_dim)  # less that of the path
        # How (s, u) would differ had the guard let everything through, and for how long yet.
        self._withheld, self._withheld_for = np.zeros(sum(plant.G.shape)), 0

    @property
    def M(self) -> Array:
        """The policy of the round under way, or of the next one once the cost is observed.

        It has shape (length, inputs, states). A guard may play only a share of it.
        """
        return self.policies.unflatten(self.rule.decide())

    def _decide(self) -> None:
        self._decision = as_member(self.rule.decide(), "the decision", self.policies)

    def _added(self, course: Course, state: Array, error: Array) -> Array:
        self._response.advance(course.disturbance, course.unplanned, course.feedforward)
        learnt = self._response.learnt.dot(self._decision)
        if not (guard := self.guard):
            return learnt
        if course.surprise is not None:
            signals = course.surprise, state, error, self._last_input, course.move, learnt
            guard.watch(self._gauge(*signals))
            self.steering.load_share = guard.load_share
        if guard.faults:
            self._notices.setdefault(STEPPED_IN, False)
        if (share := guard.share) < 1:
            self._withheld_for = self._response.ages
        if not self._withheld_for:
            return learnt
        s = self._step_map.dot(self._withheld)
        self._withheld = np.concatenate([s, (1 - share) * learnt - self.K.dot(s)])
        self._withheld_for -= 1
        return share * learnt

    def _learn(self, cost: Cost, state: Array, input: Array, course: Course) -> None:
        n = self.plant.state_dim
        s, u = state - course.aim[:n], input - course.aim[n:]
        if self._withheld_for:  # shown less than it asked for, a rule would only push harder
            s, u = s + self._withheld[:n], u + self._withheld[n:]
        if self.guard:
            self._last_input = input - course.path[n:]
        self.rule.update(ControlRound(cost, self._response, s, u))
