"""Playing a learner against a sequence of losses."""

import math
from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import as_instance, frozen, in_round
from ._progress import with_progress
from .learners.base import Learner, RuleLearner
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
    referee, relay = _referee(learner, memory)
    timeline, dim = referee.timeline, referee.domain.dim
    played, suffered, idealised, witnesses = bytearray(), array("d"), [], []
    for loss, is_witnessed in zip(with_progress(losses, progress), witnessed_rounds()):
        with referee.guard:
            try:
                x = referee.committed()
                current = as_loss(loss).reveal(timeline)
                # The score is taken before the learner sees the round.
                value, function = current.suffered(), current._for_the_record()
                if not math.isfinite(value):
                    raise ValueError("loss must be finite, but it overflows on this history")
                if is_witnessed and python_terms(seen := current.idealised()):
                    t = len(suffered) + 1
                    witnesses.append(Witness(seen, far_points(x, referee.domain, t), t))
                if relay:
                    is_true = memory is None
                    relay.loss = loss if is_true else loss.linearised(timeline, learner.memory)
                referee.learn(current)
            except ValueError as error:
                raise in_round(len(suffered) + 1, error) from error
        played += x.tobytes()
        suffered.append(value)
        idealised.append(function)
    if not suffered:
        raise ValueError("losses is empty: a game needs at least one round")
    decisions = frozen(np.frombuffer(played).reshape(-1, dim))
    record = decisions, frozen(np.asarray(suffered)), Objectives(idealised, dim)
    return Run(*record, referee.domain, referee.memory, referee.rests_at, tuple(witnesses))


class _Relay:
    """A learner in the place of a rule. It takes the loss itself, where a rule takes a `Round`."""

    loss: Loss

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def decide(self) -> ArrayLike:
        return self._learner.decide()

    def update(self, current: Round) -> None:
        self._learner.observe(self.loss)


def _referee(learner: Learner, memory: Memory | None) -> tuple[RuleLearner, _Relay | None]:
    """The `RuleLearner` that checks the decisions and keeps the true history.

    Where that is the learner itself, each loss is evaluated once for both.
    """
    is_plain = all(
        getattr(getattr(learner, name), "__func__", None) is getattr(RuleLearner, name)
        for name in ("decide", "observe")
    )
    if memory is None and is_plain and isinstance(learner, RuleLearner):
        return learner, None
    truth, relay = learner.memory if memory is None else as_memory(memory), _Relay(learner)
    start = getattr(learner, "rests_at", None)
    return RuleLearner(truth, learner.domain, relay, start=start), relay
