"""The controllers that do not learn."""

import numpy as np
from numpy.typing import ArrayLike

from .._inputs import Array, as_array, as_instance, frozen
from .controllers import Controller
from .costs import Cost, QuadraticCost
from .design import Design
from .limits import InputLimits
from .plant import Plant
from .policies import as_policy
from .steering import Course


class LinearController(Controller):
    """u_t = -K s_t, or u* - K(s_t - s*) around a set point.

    Parameters
    ----------
    plant, K, cost, input_limits, observer, offset_free
        As for `Controller`.

    Examples
    --------
    >>> from ocolib.control import LinearController, Plant
    >>> LinearController(Plant([[1, 1], [0, 1]], [0, 1]), K=[1, 2]).act([1, 1]).tolist()
    [-3.0]
    """

    _leads = False

    def _added(self, course: Course, state: Array, error: Array) -> Array | None:
        return None


class LQR(LinearController):
    """The linear quadratic regulator: the best controller under independent noise of mean 0.

    With a Kalman gain as its `observer`, it is the LQG controller. With `offset_free` it also has
    integral action.

    Parameters
    ----------
    plant : Plant
    cost : QuadraticCost, optional
        Its Q and R give the gain, and its `target` is aimed at. The default is `Controller`'s.
    input_limits, observer, offset_free
        As for `Controller`.

    Examples
    --------
    >>> from ocolib.control import LQR, Plant
    >>> LQR(Plant(1, 1)).act(1).round(6).tolist()
    [-0.618034]
    """

    _leads = True

    def __init__(
        self,
        plant: Plant,
        cost: QuadraticCost | None = None,
        *,
        input_limits: InputLimits = None,
        observer: ArrayLike | None = None,
        offset_free: bool = False,
    ) -> None:
        if cost is not None:
            as_instance(
                cost, "cost", QuadraticCost, "a QuadraticCost, whose Q and R define the gain"
            )
        design = Design(plant, cost, observer)
        assert isinstance(design.cost, QuadraticCost)
        super().__init__(
            plant,
            plant.lqr_gain(design.cost.Q, design.cost.R),
            cost,
            input_limits=input_limits,
            observer=design.observer_gain,
            offset_free=offset_free,
        )


class DAC(LinearController):
    """A disturbance-action controller, u_t = -K s_t + Σ_j M^[j] w_{t-j} (Definition 4.1).

    Parameters
    ----------
    plant, K
        As for `Controller`.
    M : array_like of shape (length, inputs, states)
        The policy. Axes of size 1 may be left out. With a fourth axis in front, it lists a policy
        for each round, and the last is kept once they run out.
    cost, input_limits, observer
        As for `Controller`.

    Examples
    --------
    >>> from ocolib.control import DAC, Plant
    >>> DAC(Plant(0, 1), K=0, M=[2, 1]).act(3).tolist()  # w_{-1} = s_0
    [6.0]
    """

    def __init__(
        self,
        plant: Plant,
        K: ArrayLike,
        M: ArrayLike,
        cost: Cost | None = None,
        *,
        input_limits: InputLimits = None,
        observer: ArrayLike | None = None,
    ) -> None:
        super().__init__(plant, K, cost, input_limits=input_limits, observer=observer)
        M = as_array(M, "M")
        self._plan = frozen(
            np.array([as_policy(one, plant) for one in (M if M.ndim == 4 else [M])])
        )
        self.M = self._plan if M.ndim == 4 else self._plan[0]
        self._recent = np.zeros((self._plan.shape[1], plant.state_dim))

    def _added(self, course: Course, state: Array, error: Array) -> Array:
        self._recent = np.concatenate([course.unplanned[None], self._recent[:-1]])
        M = self._plan[min(self.rounds, len(self._plan) - 1)]
        return np.einsum("sij,sj->i", M, self._recent)
