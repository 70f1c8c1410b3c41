"""Following the regularised leader."""

import math

import numpy as np

from .._inputs import Array, is_finite
from ..objectives.objective import Objective
from ..solvers import Minimiser
from .base import NOT_FINITE, Round
from .steps import Adaptive, Step
from .witness import Witness, far_points, python_terms


class Leader:
    """x_t minimises Σ_{s<t} f̃_s(x) + batch_size · R(x)/η, and moves only between batches."""

    def __init__(self, minimise: Minimiser, step: Step, batch_size: int = 1) -> None:
        self._minimise, self._step, self._batch_size = minimise, step, batch_size
        self._total = Objective(np.zeros(minimise.domain.dim))
        start = minimise.regulariser.start
        # + 0.0 turns -0.0 into 0.0
        self._decision = minimise(self._total, 1.0) + 0.0 if start is None else start
        self._witnesses: tuple[Witness, ...] = ()
        self._rounds, self._has_decided = 0, False

    @property
    def step_size(self) -> float:
        return 1 / self._step.weight if self._step.weight else math.inf

    def decide(self) -> Array:
        if not self._has_decided:
            self._step.begin(self._rounds + 1)
            weight = self._step.weight
            # While the adaptive weight is 0, the first decision is still a leader.
            if self._rounds and weight and self._rounds % self._batch_size == 0:
                if self._witnesses:
                    self._confirm_losses()
                self._decision = self._minimise(self._total, self._batch_size * weight)
            self._has_decided = True
        return self._decision

    def update(self, current: Round) -> None:
        idealised, step = current.idealised(), self._step
        total = self._total + idealised
        if not (
            math.isfinite(total.constant)
            and is_finite(total.gradient)
            and (total.hessian is None or is_finite(total.hessian))
            and (
                not idealised.terms or math.isfinite(current.suffered() + idealised(self._decision))
            )
        ):
            raise ValueError(NOT_FINITE)
        witnesses = self._witnesses
        if idealised.terms and python_terms(idealised):
            x, t = self._decision, self._rounds + 1
            idealised.tangent(x)  # a function that has no gradient is refused now, and not later
            witnesses += (Witness(idealised, [x, *far_points(x, self._minimise.domain, t)], t),)
        if isinstance(step, Adaptive) and step.budget:
            self._confirm_losses()
            step.weight += self._regret_share(current.suffered(), idealised, total) / step.budget
        self._total, self._witnesses, self._has_decided = total, witnesses, False
        self._rounds += 1

    def _confirm_losses(self) -> None:
        """A leader of losses that have changed would be wrong, and nothing later would show it."""
        for witness in self._witnesses:
            witness.confirm()

    def _regret_share(self, suffered: float, idealised: Objective, total: Objective) -> float:
        """What this round cost: the price of memory, plus that of not having seen the loss."""
        x, weight, penalty = self._decision, self._step.weight, self._minimise.regulariser.value
        memory_gap = suffered - idealised.value(x)
        leader = self._minimise(total, weight)
        if total.is_linear:  # quicker, and a large constant cannot swamp the difference
            leader_gap = float(total.gradient.dot(x) - total.gradient.dot(leader))
        else:
            leader_gap = total.value(x) - total.value(leader)
        if weight:
            leader_gap += weight * (penalty(x) - penalty(leader))
        if not math.isfinite(memory_gap + leader_gap):
            raise ValueError("loss must be finite on the domain, but it overflows or is undefined")
        return max(memory_gap, 0.0) + max(leader_gap, 0.0)
