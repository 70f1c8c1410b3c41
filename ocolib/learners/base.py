"""What a learner is, and the one that plays any rule on a memory."""

from typing import Protocol

from numpy.typing import ArrayLike

from .._inputs import Array, as_instance, frozen, in_round
from .._interrupts import InterruptGuard
from ..domains.base import Domain, as_domain, as_member
from ..losses.base import Loss, as_loss
from ..memory import Memory, Timeline, as_memory
from ..rules.base import Round, Rule


class Learner(Protocol):
    """What `play` needs. Any object with these members is a learner."""

    memory: Memory
    domain: Domain

    def decide(self) -> ArrayLike:
        """This round's decision."""

    def observe(self, loss: Loss) -> None:
        """Take this round's loss, and move to the next round."""


class RuleLearner:
    """Plays any rule on a memory: it checks each decision, and shows each loss as a `Round`.

    Parameters
    ----------
    memory : Memory
        How decisions make the history.
    domain : Domain
        The set of decisions. One outside it is refused.
    rule : Rule
        What chooses them.
    start : array_like, shape (dim,), optional
        The decision at which the history rests before round 1. By default the history is 0.

    Attributes
    ----------
    rounds : int
        How many losses it has observed.

    Examples
    --------
    >>> import ocolib as oco
    >>> class Stay:
    ...     def decide(self):
    ...         return [1, 0]
    ...     def update(self, current):
    ...         pass
    ...
    >>> learner = oco.RuleLearner(oco.FiniteMemory(1), oco.Ball(2), Stay())
    >>> oco.play(learner, [oco.LinearLoss([1, 0])] * 10).policy_regret
    20.0
    """

    def __init__(
        self, memory: Memory, domain: Domain, rule: Rule, *, start: ArrayLike | None = None
    ) -> None:
        self.memory, self.domain = as_memory(memory), as_domain(domain)
        self.rule = as_instance(rule, "rule", Rule, "an object with decide() and update(current)")
        self.rests_at = None if start is None else frozen(as_member(start, "start", domain))
        self.rounds = 0
        self.timeline = begin(memory, domain, self.rests_at)
        self._decision: Array | None = None  # this round's, once it is made
        self.guard = InterruptGuard("learner")

    def decide(self) -> Array:
        """This round's decision, of shape (dim,). Asking again gives the same one."""
        with self.guard:
            return self.committed().copy()

    def observe(self, loss: Loss) -> None:
        """Take this round's loss, and move to the next round.

        Parameters
        ----------
        loss : Loss
            If it is refused, the learner is as it was, and can go on.
        """
        with self.guard:
            try:
                self.committed()
                self.learn(as_loss(loss).reveal(self.timeline))
            except ValueError as error:
                raise in_round(self.rounds + 1, error) from error

    def committed(self) -> Array:
        """This round's decision. The first call checks it, and enters it in the history."""
        if self._decision is None:
            self._decision = as_member(self.rule.decide(), "the decision", self.domain)
            self.timeline.push(self._decision)
        return self._decision

    def learn(self, current: Round) -> None:
        """End the round that `committed` began."""
        self.rule.update(current)
        self._decision = None
        self.rounds += 1


def begin(memory: Memory, domain: Domain, rests_at: Array | None) -> Timeline:
    """A game with no rounds played yet."""
    timeline = memory.start(domain.dim)
    if rests_at is not None:
        timeline.rest_at(rests_at)
    return timeline
