"""Plausible slips in the library, each with a chapter that must notice it."""

from typing import NamedTuple


class Mutation(NamedTuple):
    name: str
    chapter: str
    file: str
    old: str
    new: str


CAPACITY = "return self._moment(self.p if p is None"
MUTATIONS = [
    Mutation(
        "capacity 10% too small",
        "c_upper_bounds",
        "memory/base.py",
        CAPACITY,
        CAPACITY.replace("return", "return 0.9 *"),
    ),
    Mutation(
        "capacity 10% too large",
        "c_upper_bounds",
        "memory/base.py",
        CAPACITY,
        CAPACITY.replace("return", "return 1.1 *"),
    ),
    Mutation(
        "finite capacity has a term too many",
        "c_upper_bounds",
        "memory/finite.py",
        "n = float(self.m - 1)",
        "n = float(self.m)",
    ),
    Mutation(
        "Lipschitz factor ignores p",
        "a_framework",
        "memory/base.py",
        "self._moment(self.p, order=0)",
        "self._moment(1, order=0)",
    ),
    Mutation(
        "dual norm uses p for q",
        "a_framework",
        "memory/slots.py",
        "self._weights(len(slots)), q)",
        "self._weights(len(slots)), self.p)",
    ),
    Mutation(
        "history norm drops its weights",
        "a_framework",
        "memory/slots.py",
        "p_norm(self._weights(len(slots)) * np",
        "p_norm(np",
    ),
    Mutation(
        "operator norm is Frobenius's",
        "a_framework",
        "memory/power_norms.py",
        "norm(stack, 2, axis",
        'norm(stack, "fro", axis',
    ),
    Mutation(
        "history is oldest first", "setting", "memory/slots.py", "[: -slots - 1 : -1]", "[-slots:]"
    ),
    Mutation(
        "idealised loss reaches before round 1",
        "g_implementation",
        "memory/slots.py",
        "products[self.rounds :]",
        "products[self.rounds + 1 :]",
    ),
    Mutation(
        "FTRL climbs the gradient",
        "b_ftrl",
        "solvers/minimiser.py",
        "_leader(gradient, weight)",
        "_leader(-gradient, weight)",
    ),
    Mutation(
        "step size is doubled",
        "b_ftrl",
        "rules/steps.py",
        "return 1 / as_real",
        "return 0.5 / as_real",
    ),
    Mutation(
        "learner looks ahead",
        "d_lower_bounds",
        "game.py",
        "x = referee.committed()",
        "if relay is None and learner._leader._step.weight:\n"
        "                    import copy\n"
        "                    twin = copy.deepcopy(learner._leader)\n"
        "                    future = copy.deepcopy(learner.timeline)\n"
        "                    future.push(twin.decide())\n"
        "                    twin.update(loss.reveal(future))\n"
        "                    learner._leader.decide()\n"
        "                    learner._leader._decision = twin.decide()\n"
        "                x = referee.committed()",
    ),
    Mutation(
        "regret ignores the true history",
        "c_upper_bounds",
        "game.py",
        "current.suffered()",
        "current.idealised().value(x)",
    ),
    Mutation(
        "regret bound drops the memory term",
        "c_upper_bounds",
        "bounds/ftrl.py",
        "(c.L_tilde + c.L * c.H) / c.alpha",
        "c.L_tilde / c.alpha",
    ),
    Mutation(
        "ball's D is halved",
        "b_ftrl",
        "domains/ball.py",
        "self.radius**2 / 2",
        "self.radius**2 / 4",
    ),
    Mutation(
        "batch sums its losses",
        "h_mini_batch",
        "rules/ftrl.py",
        "self._batch_size * weight",
        "weight",
    ),
    Mutation(
        "adaptive step forgets the memory gap",
        "m_adaptive_step",
        "rules/ftrl.py",
        "max(memory_gap, 0.0) + ",
        "",
    ),
    Mutation(
        "adversary counts a block too many",
        "d_lower_bounds",
        "adversaries.py",
        "mean_distance(self.sign_count)",
        "mean_distance(self.sign_count + 1)",
    ),
    Mutation(
        "control memory loses its weights",
        "e_control",
        "control/policies.py",
        "tail_growth=self.rho**-0.5",
        "tail_growth=1",
    ),
    Mutation(
        "imitation has the wrong sign",
        "e_control",
        "control/policies.py",
        "[self.K - gain]",
        "[gain - self.K]",
    ),
    Mutation(
        "a horizon calls for half the lags",
        "p_sharper_control",
        "control/policies.py",
        "math.log(T) /",
        "math.log(T) / 2 /",
    ),
    Mutation(
        "mixture weighs the oldest most",
        "f_performative",
        "performative/population.py",
        "(decisions)[::-1]",
        "(decisions)",
    ),
    Mutation(
        "truncated plant keeps a power too few",
        "i_experiments",
        "experiments.py",
        "range(memory_length)",
        "range(memory_length - 1)",
    ),
    Mutation(
        "mean step starts from the newest decision",
        "n_optimal_learner",
        "rules/running_mean.py",
        "self._shares[: len(rows)].dot(rows)",
        "rows[0].copy()",
    ),
    Mutation(
        "price of memory counts an age too few",
        "n_optimal_learner",
        "memory/age_weights.py",
        "np.arange(1, len(head) + 1) @ head",
        "np.maximum(np.arange(len(head)), 1) @ head",
    ),
    Mutation(
        "tracking copies share one budget",
        "o_changing_world",
        "rules/mean_step.py",
        "4.0 ** np.arange(COPIES)",
        "1.0 ** np.arange(COPIES)",
    ),
]
