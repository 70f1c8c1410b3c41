"""Theorem 3.1's regret bound for FTRL, and its step size."""

import math
from dataclasses import dataclass

from .._inputs import as_count, as_real
from ..domains.base import Domain
from ..domains.regularisers import Entropy, Regulariser, as_regulariser
from ..memory import Memory, as_memory
from .premises import probe_constants


@dataclass(frozen=True)
class Constants:
    """The letters of the theorems. `H` and `L_tilde` include ‖B‖ where it exceeds 1."""

    T: int
    L: float
    L_tilde: float
    H: float
    alpha: float
    D: float


@dataclass(frozen=True)
class Tradeoff:
    """A bound of the form penalty/η + stability·η."""

    penalty: float
    stability: float

    def step_size(self) -> float:
        """The best η. Where either term is 0 there is no regret to trade, and 1 serves."""
        if self.penalty == 0 or self.stability == 0:
            return 1.0
        return math.sqrt(self.penalty) / math.sqrt(self.stability)

    def bound(self, step_size: float | None = None) -> float:
        """The bound at this η, or its infimum over η."""
        if step_size is None:
            return 2 * math.sqrt(self.penalty) * math.sqrt(self.stability)
        eta = as_real(step_size, "step_size", above=0)
        return self.penalty / eta + self.stability * eta


def constants(
    memory: Memory,
    domain: Domain,
    horizon: int,
    lipschitz: float,
    idealised_lipschitz: float | None,
    regulariser: Regulariser | Entropy | None,
) -> Constants:
    as_memory(memory)
    R = as_regulariser(domain, regulariser)
    probe_constants(R)
    alpha, D = R.alpha, R.D
    memory.start(domain.dim)  # refuses a memory and a domain that do not fit
    T, L = as_count(horizon, "horizon"), as_real(lipschitz, "lipschitz", at_least=0)
    if idealised_lipschitz is None:
        L_tilde = L * memory.lipschitz_factor()
    else:
        L_tilde = as_real(idealised_lipschitz, "idealised_lipschitz", at_least=0)
    return Constants(T, L, L_tilde, max(1.0, memory.input_norm) * memory.capacity(), alpha, D)


def theorem_3_1(c: Constants) -> Tradeoff:
    return Tradeoff(c.D, c.T * c.L_tilde * (c.L_tilde + c.L * c.H) / c.alpha)


def regret_bound(
    memory: Memory,
    domain: Domain,
    horizon: int,
    lipschitz: float = 1.0,
    *,
    step_size: float | None = None,
    idealised_lipschitz: float | None = None,
    regulariser: Regulariser | Entropy | None = None,
) -> float:
    """Theorem 3.1's bound on the policy regret of FTRL.

    Parameters
    ----------
    memory : Memory
        The memory of the game.
    domain : Domain
        The set of decisions.
    horizon : int
        T, the number of rounds.
    lipschitz : float
        L, a Lipschitz constant of every loss in the memory's norm.
    step_size : float, optional
        η. By default `tuned_step_size`.
    idealised_lipschitz : float, optional
        L̃, a Lipschitz constant of every idealised loss. By default L times
        `memory.lipschitz_factor()`, from Theorem 2.1.
    regulariser : Regulariser or Entropy, optional
        R, which is α-strongly convex and varies by D on the domain. By default ‖x‖²/2.

    Returns
    -------
    float
        D/η + η T L̃ (L̃ + L H_p)/α. Where ‖B‖ > 1, H_p is multiplied by it.

    Examples
    --------
    >>> import ocolib as oco
    >>> round(oco.regret_bound(oco.FiniteMemory(3), oco.Ball(2), horizon=12), 4)
    12.8433
    """
    c = constants(memory, domain, horizon, lipschitz, idealised_lipschitz, regulariser)
    return theorem_3_1(c).bound(step_size)


def tuned_step_size(
    memory: Memory,
    domain: Domain,
    horizon: int,
    lipschitz: float = 1.0,
    *,
    idealised_lipschitz: float | None = None,
    regulariser: Regulariser | Entropy | None = None,
) -> float:
    """The step size that minimises `regret_bound`.

    Parameters
    ----------
    memory : Memory
        The memory of the game.
    domain : Domain
        The set of decisions.
    horizon : int
        T, the number of rounds.
    lipschitz : float
        L, a Lipschitz constant of every loss in the memory's norm.
    idealised_lipschitz : float, optional
        L̃, a Lipschitz constant of every idealised loss. By default L times
        `memory.lipschitz_factor()`, from Theorem 2.1.
    regulariser : Regulariser or Entropy, optional
        R, which is α-strongly convex and varies by D on the domain. By default ‖x‖²/2.

    Returns
    -------
    float
        η = √(α D / (T L̃ (L̃ + L H_p))), or 1 if D or L̃ is 0.

    Examples
    --------
    >>> import ocolib as oco
    >>> round(oco.tuned_step_size(oco.FiniteMemory(3), oco.Ball(2), horizon=12), 5)
    0.07786
    """
    c = constants(memory, domain, horizon, lipschitz, idealised_lipschitz, regulariser)
    return theorem_3_1(c).step_size()
