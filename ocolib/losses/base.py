"""What every loss offers."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

from .._inputs import Array
from ..maps import Map
from ..memory import Memory, Timeline
from ..objectives.python_function import Shape
from ..rules.base import Round


class Loss(ABC):
    """A loss as the game sees it."""

    @abstractmethod
    def reveal(self, timeline: Timeline) -> Round:
        """This loss as the timeline's latest round. It may not change the timeline.

        Parameters
        ----------
        timeline : Timeline
            The game so far, with this round's decision already pushed.

        Returns
        -------
        Round
            What a rule may ask about this loss.
        """

    def linearised(self, timeline: Timeline, model: Memory) -> "Loss":
        """Its tangent at the timeline's history, as a loss for a learner that believes in `model`.

        Only `play(…, memory=)` asks for it.

        Parameters
        ----------
        timeline : Timeline
            The true game so far, with this round's decision already pushed.
        model : Memory
            The learner's memory.

        Returns
        -------
        Loss
            A linear loss on the model's history.
        """
        raise ValueError(f"play(…, memory=) needs a loss that has linearised; got {self!r:.80}")


@lru_cache
def _is_loss(kind: Any) -> bool:
    """Cached, since every round asks, and an abstract class is slow to answer."""
    return issubclass(kind, Loss)


def as_loss(loss: Any) -> Loss:
    if _is_loss(loss.__class__):
        return loss
    kinds = "a LinearLoss, QuadraticLoss, ConvexLoss or FunctionLoss, which wraps a plain function"
    raise ValueError(f"loss must be {kinds}; got {loss!r:.80}")


class HistoryRound(Round):
    """A round whose loss reads the part of the history that has this shape."""

    shape: Shape
    _timeline: Timeline
    _lift: Map  # the timeline's, for that shape

    @abstractmethod
    def history_gradient(self) -> Array:
        """g_t, flat."""

    def slopes(self) -> Array:
        return self._timeline.by_age(self.history_gradient(), self.shape)

    def gradient(self) -> Array:
        return self._lift.pull(self.history_gradient())

    def charge(self) -> float:
        history, inherited = self._timeline.history(self.shape), self._lift.offset
        decided = history if inherited is None else history - inherited
        return float(self.history_gradient().dot(decided))
