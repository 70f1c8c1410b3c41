"""Playing a learner against a sequence of losses."""

import math
from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import as_instance, frozen, in_round
from ._progress import with_progress
from .learners.base import Learner, RuleLearner, begin
from .losses.base import Loss, as_loss
from .memory import Memory, as_memory
from .objectives.objective import Objectives
from .rules.base import Round
from .rules.witness import Witness, far_points, python_terms, witnessed_rounds
from .run import Run


def play(
    learner: Learner,
    losses: Iterable[Loss],
    *,
    memory: Memory | None = None,
    progress: bool = True,
) -> Run:
    """Run a fresh learner on a sequence of losses, charging it on the true history.

    Parameters
    ----------
    learner : Learner
        Any object with `memory`, `domain`, `decide` and `observe`, which has not played yet.
    losses : iterable of Loss
        One for each round. Each is asked for only when the round before is over.
    memory : Memory, optional
        The true memory, where the learner's own is only a model. The losses read the true
        history, and the learner observes each one's tangent there, as a linear loss.
    progress : bool, optional
        Whether a run that lasts over two seconds shows a progress bar.

    Returns
    -------
    Run
        The decisions, the losses and the regret, all under the true memory.

    Examples
    --------
    >>> import ocolib as oco
    >>> learner = oco.FTRL(oco.FiniteMemory(1), oco.Ball(1), step_size=0.5)
    >>> run = oco.play(learner, [oco.LinearLoss(1)] * 4)
    >>> run.decisions.ravel().tolist(), run.policy_regret, run.switches
    ([0.0, -0.5, -1.0, -1.0], 1.5, 2)
    """
    if not all(hasattr(learner, name) for name in ("memory", "domain", "decide", "observe")):
        raise ValueError(
            f"learner must have memory, domain, decide and observe; got {learner!r:.80}"
        )
    if getattr(learner, "rounds", 0):
        raise ValueError("learner has already played, and a game starts in round 1: make another")
    as_instance(losses, "losses", Iterable, "an iterable of losses, one for each round")
    truth = as_memory(learner.memory if memory is None else memory)
    referee, relay = _referee(learner, truth)
    domain, timeline = referee.domain, referee.timeline
    # A learner's own history is that of its model, so the true one is kept beside it.
    if has_two_histories := memory is not None and relay is None:
        timeline = begin(truth, domain, referee.rests_at)
    played, suffered, idealised, witnesses = bytearray(), array("d"), [], []
    for loss, is_witnessed in zip(with_progress(losses, progress), witnessed_rounds()):
        with referee.guard:
            try:
                x = referee.committed()
                if has_two_histories:
                    timeline.push(x)
                current = as_loss(loss).reveal(timeline)
                # The score is taken before the learner sees the round.
                value, function = current.suffered(), current._for_the_record()
                if not math.isfinite(value):
                    raise ValueError("loss must be finite, but it overflows on this history")
                if is_witnessed and python_terms(whole := current.idealised()):
                    t = len(suffered) + 1
                    witnesses.append(Witness(whole, far_points(x, domain, t), t))
                seen = loss if memory is None else loss.linearised(timeline, learner.memory)
                if relay:
                    relay.loss = seen
                elif has_two_histories:
                    current = as_loss(seen).reveal(referee.timeline)
                referee.learn(current)
            except ValueError as error:
                raise in_round(len(suffered) + 1, error) from error
        played += x.tobytes()
        suffered.append(value)
        idealised.append(function)
    if not suffered:
        raise ValueError("losses is empty: a game needs at least one round")
    decisions = frozen(np.frombuffer(played).reshape(-1, domain.dim))
    record = decisions, frozen(np.asarray(suffered)), Objectives(idealised, domain.dim)
    return Run(*record, domain, truth, referee.rests_at, tuple(witnesses))


class _Relay:
    """A learner in the place of a rule. It takes the loss itself, where a rule takes a `Round`."""

    loss: Loss

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def decide(self) -> ArrayLike:
        return self._learner.decide()

    def update(self, current: Round) -> None:
        self._learner.observe(self.loss)


def _referee(learner: Learner, truth: Memory) -> tuple[RuleLearner, _Relay | None]:
    """The `RuleLearner` that checks the decisions.

    That is the learner itself, unless it has a `decide` or an `observe` of its own. So a decision
    is checked only once, and one evaluation of a loss serves both the score and the rule.
    """
    is_plain = all(
        getattr(getattr(learner, name), "__func__", None) is getattr(RuleLearner, name)
        for name in ("decide", "observe")
    )
    if is_plain and isinstance(learner, RuleLearner):
        return learner, None
    relay, start = _Relay(learner), getattr(learner, "rests_at", None)
    return RuleLearner(truth, learner.domain, relay, start=start), relay
