"""The paper's reduction as a boundary: a setting makes a `Round`, and a `Rule` sees only that."""

from abc import ABC, abstractmethod
from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from .._inputs import Array
from ..objectives.objective import Objective, Term

NOT_FINITE = "loss must be finite, but it overflows or is undefined here"


class Round(ABC):
    """What round t reveals to a rule. Each part is computed when asked for.

    With g_t a subgradient of f_t at the true history, the slope of age k is v_k = (A^k B)* g_t:
    how this round's loss depends on the decision made k rounds ago.

    A round is valid until the next one begins. Its arrays may be read-only, and nothing that a rule
    does to them changes the score. A setting that reveals only values defines `suffered` alone.
    """

    @abstractmethod
    def suffered(self) -> float:
        """f_t(h_t), the loss on the true history.

        Returns
        -------
        float
        """

    def idealised(self) -> Objective:
        """f̃_t(x) = f_t(Φ_t x), the loss had x been played from the start.

        Returns
        -------
        Objective
            Call it on a decision for its value, and use its `slope` for a subgradient.
        """
        raise _not_revealed("the whole function")

    def _for_the_record(self) -> Objective | Term:
        """f̃_t, where nothing that a rule does can change it."""
        return self.idealised().read_only()

    def curved(self) -> Objective:
        """f̃_t before any linearising. A rule may read from it how fast the gradient changes.

        Returns
        -------
        Objective
        """
        return self.idealised()

    def slopes(self) -> Array:
        """The slopes v_0, v_1, …, newest first.

        Returns
        -------
        ndarray, shape (ages, dim)
            A row for each age, and at most t rows. Older slopes are 0.
        """
        raise _not_revealed("a gradient")

    def gradient(self) -> Array:
        """G_t = Σ_k v_k, the sum of the slopes.

        Returns
        -------
        ndarray, shape (dim,)
        """
        return self.slopes().sum(axis=0)

    def charge(self) -> float:
        """Σ_k <v_k, x_{t-k}>: what the tangent at the true history charges the decisions made.

        Returns
        -------
        float
        """
        raise _not_revealed("a gradient")


@runtime_checkable
class Rule(Protocol):
    """A way of choosing decisions, in any setting. Any object with these two methods is one."""

    def decide(self) -> ArrayLike:
        """This round's decision. Asking again gives the same one.

        Returns
        -------
        array_like, shape (dim,)
            A point of the domain.
        """

    def update(self, current: Round) -> None:
        """End the round, after `decide`. If it raises, the rule must be as it was.

        Parameters
        ----------
        current : Round
            What this round's loss reveals.
        """


def _not_revealed(what: str) -> ValueError:
    return ValueError(f"this learner needs {what}, but the loss reveals only its value")
