import cvxpy as cp
import numpy as np
import pytest

import ocolib as oco

MEMORY = oco.FiniteMemory(2)


@pytest.mark.parametrize("bound", [oco.regret_bound, oco.tuned_step_size, oco.sharp_regret_bound])
@pytest.mark.parametrize(
    ("function", "alpha", "D", "cause"),
    [
        (cp.sum_squares, 2, 2, "D must be at least .* varies by 4"),
        (cp.sum_squares, 2.1, 4, "alpha is at most 2$"),
        (cp.norm1, 1, 4, "strongly convex"),
    ],
)
def test_a_wrong_alpha_or_D_gives_no_bound(bound, function, alpha, D, cause):
    with pytest.raises(ValueError, match=cause):
        bound(MEMORY, oco.Ball(3, 2), 100, regulariser=oco.Regulariser(function, alpha, D))


@pytest.mark.parametrize("radius", [1e-6, 1, 1e6])
def test_exact_constants_give_the_default_bound(radius):
    ball, own = oco.Ball(3, radius), oco.Regulariser(cp.sum_squares, alpha=2, D=radius**2)
    expected = oco.regret_bound(MEMORY, ball, 100)
    assert oco.regret_bound(MEMORY, ball, 100, regulariser=own) == pytest.approx(expected)


def test_entropy_is_accepted_though_it_is_tried_at_the_corners():
    own = oco.Regulariser(lambda x: -cp.sum(cp.entr(x)), alpha=1, D=np.log(5))
    expected = oco.regret_bound(MEMORY, oco.Simplex(5), 100, regulariser=oco.Entropy())
    assert oco.regret_bound(MEMORY, oco.Simplex(5), 100, regulariser=own) == pytest.approx(expected)


def test_a_domain_that_understates_its_size_gives_no_bound():
    class Modest(oco.Ball):
        def __init__(self):
            super().__init__(2, radius=3)
            self.D = 3 / 2

    with pytest.raises(ValueError, match="domain's D must be at least .* varies by 4.5"):
        oco.regret_bound(MEMORY, Modest(), 100)
