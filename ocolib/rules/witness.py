"""Noticing that a user's function has changed since it was observed."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

import numpy as np

from .._inputs import Array, Undefined
from ..domains.base import Domain
from ..objectives.objective import Objective, Term
from ..objectives.python_function import PythonFunction


def witnessed_rounds() -> Iterator[bool]:
    """Whether to witness each round in turn: the first 16, and then ever fewer.

    Data that change do so for much of a game. This sees any stretch that is a third of the rounds
    before it, and costs a long game next to nothing.
    """

    def stretches() -> Iterator[Iterable[bool]]:
        yield repeat(True, t := 16)
        while True:
            gap = t // 3
            yield chain(repeat(False, gap - 1), [True])
            t += gap

    return chain.from_iterable(stretches())


class Witness:
    """The values that round t's Python functions gave at a few decisions.

    A lambda made in a loop, or a buffer that is filled again, makes an old loss read new data.
    """

    @np.errstate(all="ignore")
    def __init__(self, idealised: Objective, points: list[Array], t: int) -> None:
        self._t = t
        self._answers = [
            (term, x, _value(term, x)) for term in python_terms(idealised) for x in points
        ]

    @np.errstate(all="ignore")
    def confirm(self) -> None:
        """Ask again, and raise a ValueError if an answer differs."""
        for term, x, then in self._answers:
            if not math.isclose(now := _value(term, x), then, rel_tol=1e-9):
                assert isinstance(term.function, PythonFunction)
                raise term.function.changed(
                    f"gave {then:.9g} in round {self._t}, and gives {now:.9g}"
                )


def far_points(played: Array, domain: Domain, t: int) -> list[Array]:
    """Points near two opposite ends of the domain, since a loss may be flat where it was played."""
    direction = np.cos(t * np.arange(1.0, domain.dim + 1))  # a new one in each round
    ends = np.array([domain.minimise_linear(direction), domain.minimise_linear(-direction)])
    return list(played + 0.99 * (ends - played))


def python_terms(objective: Objective) -> list[Term]:
    """The terms that can change. A cvxpy function took a copy of its data."""
    return [term for term in objective.terms if isinstance(term.function, PythonFunction)]


def _value(term: Term, x: Array) -> float:
    try:
        return term.value(x)
    except Undefined:
        return math.inf
