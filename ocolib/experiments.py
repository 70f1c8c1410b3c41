"""Appendix I: steering s_{t+1} = F s_t + u_t + w_t against the best constant input."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ._inputs import Array, as_count, as_real, as_square
from .bounds.ftrl import tuned_step_size
from .domains.ball import Ball
from .game import Run, play
from .learners.ftrl import FTRL
from .losses import LinearLoss
from .memory import FiniteMemory, MatrixMemory, Memory, Timeline
from .memory.power_norms import require_stable

__all__ = ["ALL_PANELS", "constant_input", "constant_input_run", "step_size"]

MAX_HORIZON = 10**6
MAX_MEMORY_LENGTH = 10**4
MAX_ROUND = 10**7  # (memory_length + n) n², the order of one round's work and storage
MAX_GAME = 10**10  # horizon times that: more would take minutes

#: The diagonal and the upper entry of F, in the nine settings whose outputs the authors publish.
ALL_PANELS = (
    *((0.90, upper) for upper in (0.05, 0.07, 0.10, 0.12)),
    *((0.95, upper) for upper in (0.02, 0.04, 0.05, 0.06, 0.07)),
)


def constant_input(
    F: ArrayLike,
    horizon: int = 750,
    memory_length: int | None = None,
    recipe: str | float = "published",
) -> Array:
    """The regret curve of FTRL on the cost Σ_j s_{t,j}, with inputs in the unit ball and s_0 = 0.

    The cost is linear, so disturbances cancel and none is drawn.

    Parameters
    ----------
    F : array_like, shape (n, n)
        The plant's dynamics, with spectral radius below 1.
    horizon : int
        T, the number of rounds.
    memory_length : int, optional
        With m, the learner's model keeps only the powers F^j with j ≤ m, though it is charged on
        the true plant. By default it keeps all.
    recipe : str or float
        The step size: "published" for that of the authors' plots, "theorem" for Theorem 3.1's on
        the learner's own model, "adaptive" for FTRL's default, or a number for that η.

    Returns
    -------
    ndarray, shape (T,)
        The policy regret after each round.

    Examples
    --------
    >>> from ocolib.experiments import constant_input
    >>> round(float(constant_input([[0.9, 0.05], [0, 0.9]])[-1]), 1)
    421.4
    """
    return constant_input_run(F, horizon, memory_length, recipe).regret_curve.copy()


def constant_input_run(
    F: ArrayLike,
    horizon: int = 750,
    memory_length: int | None = None,
    recipe: str | float = "published",
) -> Run:
    """The whole game behind `constant_input`.

    Parameters
    ----------
    F, horizon, memory_length, recipe
        As for `constant_input`.

    Returns
    -------
    Run
        Its decisions are the inputs u_0, …, u_{T-1}.

    Examples
    --------
    >>> from ocolib.experiments import constant_input_run
    >>> constant_input_run(0, horizon=5, recipe=1).decisions.ravel().tolist()[2:]
    [-0.5, -1.0, -1.0]
    """
    F, horizon, memory_length = _checked(F, horizon, memory_length)
    eta = _step_size(F, horizon, memory_length, recipe)
    work = ((memory_length or 0) + len(F)) * F.size
    if work > MAX_ROUND or horizon * work > MAX_GAME:
        raise ValueError(
            f"(memory_length + n) n², for an n by n F, must be at most {MAX_ROUND:,}, and horizon "
            f"times that at most {MAX_GAME:,}; got {work:,} and {horizon * work:,}"
        )
    step = None if eta is None else eta / 2  # our R is ‖u‖²/2
    model, modelled_cost = _model(F, memory_length)
    learner = FTRL(model, Ball(len(F)), step)
    if memory_length is None:
        return play(learner, [modelled_cost] * horizon)
    plant, cost = _model(F, None)
    return play(learner, [_StateCost(cost, modelled_cost)] * horizon, memory=plant)


def step_size(
    F: ArrayLike,
    horizon: int = 750,
    memory_length: int | None = None,
    recipe: str | float = "published",
) -> float | None:
    """The step size of a recipe, for the authors' regulariser R(u) = ‖u‖², which is not halved.

    The published step is 1/√(T L̃ (H + L̃)). A finite memory has L̃ = √m and H = m^(3/2). An
    unbounded one has L̃² = 1/(1 - a²) and H² = (a² + a)/(1 - a²)³, where a = ‖F‖ must be below 1.

    Parameters
    ----------
    F, horizon, memory_length, recipe
        As for `constant_input`.

    Returns
    -------
    float or None
        η, or None for "adaptive".

    Examples
    --------
    >>> from ocolib.experiments import step_size
    >>> step_size(0.5, horizon=50, memory_length=1)
    0.1
    """
    return _step_size(*_checked(F, horizon, memory_length), recipe)


def _step_size(F: Array, horizon: int, m: int | None, recipe: str | float) -> float | None:
    if not isinstance(recipe, str):
        return as_real(recipe, "recipe", above=0)
    if recipe == "adaptive":
        return None
    if recipe == "theorem":
        memory, loss = _model(F, m)
        return 2 * tuned_step_size(memory, Ball(len(F)), horizon, memory.dual_norm(loss.gradient))
    if recipe != "published":
        raise ValueError(
            f"recipe must be 'published', 'theorem', 'adaptive' or a step size; got {recipe!r:.80}"
        )
    if m is not None:
        L_tilde, H = math.sqrt(m), m**1.5
    elif (a := float(np.linalg.norm(F, 2))) < 1:
        L_tilde, H = (1 - a**2) ** -0.5, math.sqrt((a**2 + a) / (1 - a**2) ** 3)
    else:
        raise ValueError(
            f"F has norm {a:.4g}, and the published recipe needs a norm below 1; "
            "use recipe='theorem' or 'adaptive'"
        )
    return 1 / math.sqrt(horizon * L_tilde * (H + L_tilde))


def _checked(F: ArrayLike, horizon: int, m: int | None) -> tuple[Array, int, int | None]:
    F = as_square(F, "F")
    require_stable(F, "F")
    m = None if m is None else as_count(m, "memory_length", at_most=MAX_MEMORY_LENGTH)
    return F, as_count(horizon, "horizon", at_most=MAX_HORIZON), m


def _model(F: Array, memory_length: int | None) -> tuple[Memory, LinearLoss]:
    """The plant as a memory, and its cost. Either way u_t first costs something a round later."""
    n = len(F)
    if memory_length is None:  # h = (s_t, u_t)
        A = np.block([[F, np.eye(n)], [np.zeros((n, 2 * n))]])
        return MatrixMemory(A, np.eye(2 * n)[:, n:]), LinearLoss(np.repeat([1, 0], n))
    slots = [np.zeros(n), np.ones(n)]  # h = (u_t, …, u_{t-m-1})
    for _ in range(memory_length):
        slots.append(slots[-1] @ F)
    return FiniteMemory(len(slots)), LinearLoss(slots)


class _StateCost(LinearLoss):
    """The cost of the plant's state, with its form for a model that holds inputs and no state."""

    def __init__(self, on_plant: LinearLoss, on_model: LinearLoss) -> None:
        super().__init__(on_plant.gradient)
        self._on_model = on_model

    def linearised(self, timeline: Timeline, model: Memory) -> LinearLoss:
        return self._on_model
