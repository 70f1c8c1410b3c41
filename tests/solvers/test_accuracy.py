"""Answers at awkward scales, shapes and precisions are right, or are refused with the cause."""

import math
import tracemalloc

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose

import ocolib as oco
from ocolib import solvers

ONE = oco.FiniteMemory(1)
CENTRE = np.array([0.3, -0.2])


def regret(domain, *losses, step=1):
    return oco.play(oco.FTRL(ONE, domain, step), losses).policy_regret


def steep(kind):
    """exp(x) - 3x, which is least at ln 3."""
    if kind == "cvxpy":
        return oco.ConvexLoss(lambda h: cp.exp(h[0, 0]) - 3 * h[0, 0])
    return oco.FunctionLoss(lambda h: (np.exp(h) - 3 * h, np.exp(h) - 3))


each_kind = pytest.mark.parametrize("kind", ["cvxpy", "python"])


@each_kind
@pytest.mark.parametrize("reach", [30, 50, 1e4])
def test_a_steep_loss_on_a_wide_box(kind, reach):
    learner = oco.FTRL(ONE, oco.Box(-reach, reach), 1)
    run = oco.play(learner, [steep(kind)])
    assert run.policy_regret == pytest.approx(3 * math.log(3) - 2, rel=1e-5)
    assert learner.decide() == pytest.approx(0.79206, rel=1e-3)  # e^x + x = 3


# Each is least at y = 0: in cvxpy, and then its value and gradient.
BOWLS = {
    "square": (cp.sum_squares, lambda y: (y @ y, 2 * y)),
    "kinked": (cp.norm1, lambda y: (abs(y).sum(), np.sign(y))),
    "cosh": (
        lambda y: cp.sum(cp.exp(y) + cp.exp(-y)),
        lambda y: (2 * np.cosh(y).sum(), 2 * np.sinh(y)),
    ),
}


@each_kind
@pytest.mark.parametrize("bowl", BOWLS)
@pytest.mark.parametrize(
    ("length", "value", "domain"),
    [
        (1, 1, oco.Box([-1e5] * 2, 1e5)),
        (1e-8, 1e8, oco.Ball(2, 1e-7)),
        (1e8, 1e-8, oco.Ball(2, 3e10)),
    ],
)
def test_the_units_of_decisions_and_losses_do_not_matter(kind, bowl, length, value, domain):
    written, plain = BOWLS[bowl]

    def function(h):
        height, slope = plain(h[0] / length - CENTRE)
        return value * height, value * slope / length

    loss = oco.FunctionLoss(function)
    if kind == "cvxpy":
        loss = oco.ConvexLoss(lambda h: value * written(h[0] / length - CENTRE))
    expected = plain(-CENTRE)[0] - plain(0 * CENTRE)[0]
    assert regret(domain, loss) / value == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize(
    ("function", "degree"),
    [
        (cp.norm1, 1),
        (cp.norm2, 1),
        (cp.norm_inf, 1),
        (cp.sum_squares, 2),
        (lambda y: cp.sum(y**4), 4),
    ],
)
def test_data_in_billions_or_billionths(function, degree, unit):
    loss = oco.ConvexLoss(lambda h: function(h[0] - unit * CENTRE))
    expected = function(cp.Constant(CENTRE)).value
    assert regret(oco.Ball(2, unit), loss) / unit**degree == pytest.approx(expected, rel=1e-5)


@each_kind
def test_a_minimum_at_the_foot_of_a_long_steep_fall(kind):
    loss = oco.FunctionLoss(lambda h: (2 * np.cosh(h - 100), 2 * np.sinh(h - 100)))
    if kind == "cvxpy":
        loss = oco.ConvexLoss(lambda h: cp.exp(h - 100) + cp.exp(100 - h))
    run = oco.play(oco.LinearisedFTRL(ONE, oco.Box(-1e5, 1e5), 1), [loss])
    assert run.best_decision == pytest.approx(100, abs=0.02)


@each_kind
@pytest.mark.parametrize("bowl", BOWLS)
def test_a_large_constant_does_not_move_the_best_decision(kind, bowl):
    written, plain = BOWLS[bowl]
    loss = oco.FunctionLoss(lambda h: (1e9 + plain(h[0] - CENTRE)[0], plain(h[0] - CENTRE)[1]))
    if kind == "cvxpy":
        loss = oco.ConvexLoss(lambda h: 1e9 + written(h[0] - CENTRE))
    run = oco.play(oco.LinearisedFTRL(ONE, oco.Ball(2)), [loss] * 3)
    assert_allclose(run.best_decision, CENTRE, atol=2e-3)


@pytest.mark.parametrize("row", [[2, 0, 1], [0.7, 2.2, 0.1], [1, 1, 1]])
def test_a_loss_that_is_zero_to_rounding_at_the_first_decision(row):
    entropy = oco.Regulariser(lambda x: -cp.sum(cp.entr(x)), 1, math.log(3))
    losses = [oco.QuadraticLoss.least_squares(row, 1)] * 3
    run = oco.play(oco.FTRL(ONE, oco.Simplex(3), regulariser=entropy), losses)
    assert_allclose(run.decisions @ row, 1, atol=1e-5)
    assert run.policy_regret == pytest.approx(0, abs=1e-9)


def test_an_absolute_loss_in_millions_under_the_adaptive_step():
    losses = [oco.ConvexLoss(lambda h: cp.abs(h[0, 0] - 3e5))] * 5
    assert regret(oco.Box(0, 1e6), *losses, step=None) == pytest.approx(3e5, rel=1e-4)


@pytest.mark.parametrize("power", [3, 5])
def test_an_odd_power_is_taken_only_where_it_is_convex(power):
    loss = oco.ConvexLoss(lambda h: (h[0, 0] - 0.5) ** power - power * h[0, 0])
    with pytest.raises(ValueError, match="cvxpy defines it where"):
        regret(oco.Box(-1, 1), loss)
    with pytest.raises(ValueError, match="convex on the whole domain"):
        regret(oco.Box(-1, 1), oco.ConvexLoss(lambda h: (h[0, 0] + 0.5) ** power))
    assert regret(oco.Box(0.5, 2), loss) == pytest.approx(power - 1, rel=1e-5)


@pytest.mark.parametrize("power", [2, 4, 6, 8, 10])
def test_an_even_power_reaches_negative_decisions(power):
    loss = oco.ConvexLoss(lambda h: cp.sum(h**power + power * h))
    assert regret(oco.Ball(1, 2), loss) == pytest.approx(power - 1, rel=1e-5)


@pytest.mark.filterwarnings("error")
def test_separable_logistic_regression_under_the_adaptive_step():
    rows = np.random.default_rng(0).normal(0.5, 1.5, size=(4, 30))
    losses = [oco.ConvexLoss(lambda h, z=z: cp.logistic(-z @ h[0])) for z in rows]
    run = oco.play(oco.FTRL(ONE, oco.Ball(30, 5)), losses)
    x = cp.Variable(30)
    best = solvers.solve(cp.Problem(cp.Minimize(cp.sum(cp.logistic(-rows @ x))), [cp.norm(x) <= 5]))
    assert run.policy_regret == pytest.approx(run.losses.sum() - best, rel=1e-6)


def test_a_cvxpy_loss_keeps_the_data_of_its_own_round():
    target = np.zeros(2)

    def losses():
        for t in range(4):
            target[:] = t / 10
            yield oco.ConvexLoss(lambda h: cp.sum_squares(h[0] - target))

    assert_allclose(oco.play(oco.FTRL(ONE, oco.Ball(2), 1), losses()).best_decision, 0.15, 1e-3)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_a_singular_quadratic_on_a_box_of_any_size(unit):
    loss = oco.QuadraticLoss.least_squares(np.array([[2, -3, -2], [-2, -2, 2]]) / unit, [3, 1])
    assert regret(oco.Box([-unit] * 3, unit), loss) == pytest.approx(10, rel=1e-5)


@pytest.mark.parametrize("domain", [oco.Ball(2), oco.Box([-1, -1], 1)], ids=repr)
@pytest.mark.parametrize("stiffness", [1e4, 1e8, 1e12])
def test_a_stiff_direction_does_not_hide_a_soft_one(domain, stiffness):
    loss = oco.QuadraticLoss.least_squares(np.diag([stiffness, 1]), [0, 0.5])
    assert regret(domain, loss) == pytest.approx(0.25, rel=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("domain", "loss"),
    [
        (oco.Box(1, 2), oco.QuadraticLoss.least_squares(1, 1)),
        (oco.Box(1, 1), oco.QuadraticLoss.least_squares(1, 1)),
        (oco.Simplex(2), oco.QuadraticLoss.least_squares([1, 1], 1)),
        (oco.Box(1, 2), oco.LinearLoss(1, constant=-1)),
    ],
)
def test_losses_that_cancel_to_zero_have_no_regret(domain, loss):
    assert regret(domain, loss, loss) == pytest.approx(0, abs=1e-14)


@pytest.mark.parametrize("others", [[], [oco.ConvexLoss(lambda h: 0 * cp.sum(h))]])
def test_losses_that_cancel_in_double_precision_say_so(others):
    loss = oco.QuadraticLoss(2, -2 * (1e9 + 0.5), (1e9 + 0.5) ** 2)  # the square, expanded
    run = oco.play(oco.FTRL(ONE, oco.Box(1e9, 1e9 + 1), 1), [loss, *others])
    assert run.regret_bracket[0] <= 0.25 <= run.regret_bracket[1]
    with pytest.raises(oco.SolverError, match="cancel in double precision"):
        _ = run.policy_regret


def companion(root, order):
    A = np.eye(order, k=-1)
    A[0] = -np.poly([root] * order)[1:]
    return A


def entropy_on_1000_experts():
    entropy = oco.Regulariser(lambda x: -cp.sum(cp.entr(x)), 1, math.log(1000))
    assert_allclose(oco.FTRL(ONE, oco.Simplex(1000), 1, entropy).decide(), 1e-3, rtol=1e-2)


def linear_loss_in_dimension_10_000():
    loss = oco.LinearLoss(np.ones((5, 10_000)))
    for memory in (oco.FiniteMemory(5), oco.DiscountedMemory(0.5)):
        run = oco.play(oco.FTRL(memory, oco.Ball(10_000)), [loss])
        assert run.policy_regret == pytest.approx(100)


@pytest.mark.parametrize("game", [entropy_on_1000_experts, linear_loss_in_dimension_10_000])
def test_a_high_dimension_takes_little_memory(game):
    tracemalloc.start()
    try:
        game()
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_probing_convexity_keeps_a_vector_for_each_point_and_not_for_each_pair():
    dim = 10_000
    loss = oco.FunctionLoss(lambda h: (((h - 1) ** 2).sum(), 2 * (h - 1)))
    run = oco.play(oco.LinearisedFTRL(oco.FiniteMemory(1), oco.Ball(dim), 0.1), [loss] * 2)
    tracemalloc.start()
    try:
        assert run.best_decision == pytest.approx(np.full(dim, dim**-0.5), rel=1e-3)
        assert tracemalloc.get_traced_memory()[1] < 500 * 8 * dim
    finally:
        tracemalloc.stop()
