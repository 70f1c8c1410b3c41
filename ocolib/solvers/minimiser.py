"""Choosing the route: a closed form, cvxpy, or cuts."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._clarabel import SolverError
from .._inputs import Array, norm
from ..domains.base import Domain
from ..domains.regularisers import BaseRegulariser, as_regulariser
from ..objectives.objective import Objective
from ..objectives.python_function import PythonFunction
from .bracket import ACCURACY, Search
from .conic import ParametrisedProgram, minimise_afresh
from .convexity import probe
from .level_method import MAX_CURVED_DIM, Cuts


class Minimum(NamedTuple):
    """A point, at most how far its value is above the minimum, and the gap that was aimed at."""

    point: Array
    gap: float
    tolerance: float = 0.0
    rounding: float = 0.0  # the part of the gap that double precision cannot close

    def require_closed(self, size: float, bracket: str) -> None:
        """Warn if the gap is open, next to values of this size. If it is wide open, raise."""
        allowed = max(self.tolerance, ACCURACY * size)
        if self.gap <= allowed:
            return
        cause = "the search for the best decision did not close its gap"
        if len(self.point) > MAX_CURVED_DIM:
            cause += f" (past {MAX_CURVED_DIM} dimensions it cannot pass a Python function's kinks)"
        if 2 * self.rounding > self.gap:
            cause = "the losses cancel in double precision (centre and rescale the decisions)"
        if not self.gap <= 1000 * allowed:
            raise SolverError(f"{cause}: {bracket}")
        warnings.warn(f"{cause}: {bracket}", RuntimeWarning, stacklevel=2)


class Minimiser:
    """Finds argmin of objective + weight · R over a domain. FTRL's weight is 1/η."""

    def __init__(
        self,
        domain: Domain,
        regulariser: BaseRegulariser | None = None,
        start: ArrayLike | None = None,
    ) -> None:
        self.domain, self.regulariser = domain, as_regulariser(domain, regulariser, start)
        self._programs: dict[bool, ParametrisedProgram] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_programs": {}}  # a compiled program does not survive copying

    def __call__(self, objective: Objective, weight: float) -> Array:
        """The minimiser, or a SolverError if its gap stays far from closed."""
        if (x := self._exactly(objective, weight)) is not None:
            return x
        found = self._search(objective, weight)
        if not found.gap <= 100 * found.tolerance:
            raise SolverError(f"the best decision found may be {found.gap:.3g} above the minimum")
        return found.point

    def bracket(self, objective: Objective) -> Minimum:
        """The best point that can be found for the objective alone, with its gap."""
        x = self._exactly(objective, 0.0)
        if x is None:
            found = self._search(objective, 0.0)
            if _has_python_functions(objective):
                probe(Search(objective, 0.0, self.regulariser), found.point)
        elif objective.hessian is None:
            found = Minimum(x, 0.0)
        else:
            found = Minimum(x, self._quadratic_gap(objective.hessian, objective.slope(x), x))
            if found.gap > 1e-7 * (abs(objective.value(x)) + abs(objective.gradient.dot(x))):
                found = min(found, self._search(objective, 0.0, x), key=lambda one: one.gap)
        rounding = objective.rounding(found.point)
        tolerance = found.tolerance
        if rounding <= 1e-12 * self._spread(objective):  # so a regret of 0 to rounding is fine
            tolerance = max(tolerance, 100 * rounding)
        elif tolerance < 20 * rounding:  # the search excused rounding, but the user must hear of it
            tolerance = 0.0
        return Minimum(found.point, found.gap + rounding, tolerance, rounding)

    def _spread(self, objective: Objective) -> float:
        """The size of the quadratic part's coefficients, in units of the domain's width."""
        width = Search(objective, 0.0, self.regulariser).width
        curvature = 0.0 if objective.hessian is None else objective.hessian.trace()
        return width * (curvature * width or norm(objective.gradient)) if width else math.inf

    def _exactly(self, objective: Objective, weight: float) -> Array | None:
        if objective.terms:
            return None
        hessian, gradient = objective.hessian, objective.gradient
        if hessian is None:
            if weight == 0:
                return self.domain.minimise_linear(gradient)
            if self.regulariser.is_euclidean and self.regulariser.start is None:
                return self.domain._leader(gradient, weight)
            return self.regulariser.leader(gradient, weight)
        if weight == 0 or self.regulariser.is_euclidean:
            if self.regulariser.start is not None:
                gradient = gradient - weight * self.regulariser.start
            hessian = hessian.astype(float)  # a copy, for the weight to go on its diagonal
            hessian.flat[:: len(hessian) + 1] += weight
            return self.domain.minimise_quadratic(hessian, gradient)
        return None

    def _search(self, objective: Objective, weight: float, guess: Array | None = None) -> Minimum:
        search = Search(objective, weight, self.regulariser)
        if guess is not None:
            search.visit(guess)
        if weight and not objective.terms and not self.regulariser.is_euclidean:
            curved = objective.hessian is not None
            if curved not in self._programs:
                self._programs[curved] = ParametrisedProgram(self.domain, self.regulariser, curved)
            search.visit(search.start)  # often the exact minimiser, which a solver only nears
            self._programs[curved].minimise(search)
        if search.gap == math.inf and not _has_python_functions(objective):
            minimise_afresh(search)
        if search.gap == math.inf:
            Cuts(search).minimise()
            if search.least == math.inf:
                objective.tangent(search.best)  # a function that fails says why
                raise ValueError("loss must be finite, but it overflows or is undefined")
            tolerance = search.tolerance()
        else:
            tolerance = max(search.tolerance(), search.gap)
        return Minimum(search.best, search.gap, tolerance)

    def _quadratic_gap(self, hessian: Array, gradient: Array, x: Array) -> float:
        """The most that a quadratic can fall from x, by its tangent and its least curvature."""
        curvatures = np.linalg.eigvalsh(hessian)
        least = curvatures[0] - 1e-15 * len(x) * curvatures[-1]
        if least <= 0:
            return max(0.0, float(gradient.dot(x - self.domain.minimise_linear(gradient))))
        step = self.domain.projection(x - gradient / least) - x
        return max(0.0, float(-gradient.dot(step) - least * step.dot(step) / 2))


def _has_python_functions(objective: Objective) -> bool:
    return any(isinstance(term.function, PythonFunction) for term in objective.terms)
