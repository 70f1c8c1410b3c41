"""Input limits, references, observers and tracking, alone and together."""

import copy
import pickle

import control as python_control
import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks import control_options as benchmark
from benchmarks.control_plants import (
    disturbances,
    fast_pole,
    measuring,
    plants,
    through_the_input,
    unstable_plants,
)
from ocolib.control import (
    DAC,
    GPC,
    LQR,
    ConvexCost,
    DACClass,
    FTRLController,
    FunctionCost,
    Plant,
    QuadraticCost,
    simulate,
)
from ocolib.control.simulation import FixedLearner

CART = Plant([[1, 1], [0, 1]], [0, 1], C=[1, 0])
HEATER = Plant(0.9, 0.1)
EVERYTHING = {"input_limits": (-4, 5), "observer": True, "tracking": True}
WAVES = disturbances("noisy sine", CART, 0, 300)


def absolute(s, u):
    return abs(s).sum() + u @ u, (np.sign(s), 2 * u)


def squares(s, u):
    return s @ s + u @ u, (2 * s, 2 * u)


@pytest.mark.parametrize("seed", range(3))
def test_limits_hold_a_pole_at_half_the_cost_of_clipped_lqr(seed):
    plant, cost = fast_pole()
    w = through_the_input(plant, seed)
    lqr, ftrl = (simulate(k(plant, cost, input_limits=(-3, 3)), w) for k in (LQR, FTRLController))
    assert abs(ftrl.inputs).max() <= 3
    assert ftrl.costs.sum() < lqr.costs.sum() / 2
    # The limit matters: behind a silent clip, a learner in the plant's own coordinates loses it.
    policies = DACClass(plant, LQR(plant, cost).K)
    unaware = FTRLController(plant, cost, policies=policies, guard=False)
    assert benchmark.clipped_cost(unaware, w, 3) == np.inf


@pytest.mark.parametrize("kind", [LQR, GPC, FTRLController])
def test_each_input_keeps_to_its_own_limits(kind):
    plant = plants()["two inputs"]
    controller = kind(plant, input_limits=([-0.1, -np.inf], [0.2, 0.3]))
    u = simulate(controller, disturbances("noisy sine", plant, 0, 100)).inputs
    assert (u[:, 0].min(), *u.max(axis=0)) == (-0.1, 0.2, 0.3)
    assert u[:, 1].min() < -0.3


@pytest.mark.parametrize("limit", [1e6, np.inf])
def test_distant_limits_change_nothing(limit):
    free, wide = (FTRLController(CART, input_limits=pair) for pair in (None, (-limit, limit)))
    assert_allclose(simulate(wide, WAVES).inputs, simulate(free, WAVES).inputs, atol=1e-8)


@pytest.mark.parametrize("observes", [False, True])
def test_the_applied_input_is_not_mistaken_for_a_disturbance(observes):
    echo, s, u, asked = DAC(Plant(0.5, 1), K=0, M=[1]), 0.0, 7.0, []
    for w in (1, 2, 3, 4):
        asked.append(echo.act(s, applied=u).item())
        if observes:
            echo.observe()
        u = min(asked[-1], 0.5)
        s = 0.5 * s + u + w
    assert asked == [0, 1, 2, 3]


@pytest.mark.parametrize("kind", [LQR, GPC, FTRLController])
@pytest.mark.parametrize(
    ("plant", "reference"),
    [
        (HEATER, 20),
        (HEATER, -3e-9),
        (Plant(1.2, 1), 1e9),
        (CART, 5),
        (CART, [5, 0]),
        (Plant(np.diag([0.5, 0.8]), np.eye(2)), [1, -2]),
        (Plant([[0.9, 0], [0.1, 0.8]], [[1, 2], [0, 0]], [0, 1]), 3),
    ],
)
def test_a_set_point_is_held(kind, plant, reference):
    s = simulate(kind(plant), np.zeros((150, plant.state_dim)), references=reference).states[-1]
    held = plant.C @ s if np.size(reference) == plant.output_dim else s
    assert_allclose(held, reference, atol=1e-6 * np.abs(reference).max())


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_a_set_point_does_not_depend_on_units(unit):
    controller = DAC(Plant(0.9, 0.1 * unit, 1 / unit), K=0, M=[0])
    assert_allclose(np.ravel(controller.set_point(20 / unit)), [20, 20 / unit])


def test_a_set_point_is_held_through_every_option():
    controller = FTRLController(HEATER, input_limits=(0, 21), observer=True, tracking=True)
    trace = simulate(controller, np.zeros(200), references=20)
    assert trace.states[-1].item() == pytest.approx(20, rel=1e-6)
    assert trace.inputs.max() == 21


@pytest.mark.parametrize("kind", [LQR, GPC, FTRLController])
@pytest.mark.parametrize("step", [10, -10])
def test_a_step_that_clipping_would_lose_leaves_room_for_a_disturbance(kind, step):
    pole, cost = fast_pole()
    plant, s = measuring(pole, 0), np.zeros(4)
    K = LQR(plant, cost).K
    for _ in range(300):
        s = plant.F @ s + plant.G @ (K @ ([step, 0, 0, 0] - s)).clip(-2, 3)
    assert abs(s[2]) > 1e3
    controller = kind(plant, cost, input_limits=(-2, 3))
    trace = simulate(controller, through_the_input(plant, 0) / 2, references=step)
    assert trace.states[-120:, 0].mean() == pytest.approx(step, rel=0.01)
    assert trace.costs[0] == pytest.approx(10 * step**2 + trace.inputs[0, 0] ** 2)


def test_a_learner_leaves_the_room_to_a_move():
    pole, cost = fast_pole()
    controller = FTRLController(measuring(pole, 0), cost, input_limits=(-3, 3))
    trace = simulate(controller, np.tile(pole.G.T, (1200, 1)), references=-5)
    assert trace.states[-1, 0] == pytest.approx(-5, abs=0.4)


@pytest.mark.parametrize(
    ("plant", "limits", "start", "reference"),
    [
        (Plant(1, 1), (0, 1), 0, 20),  # the start rests on a limit
        (Plant(1.2, 1), (-3, -1), 9, 10),  # the limits cannot hold the origin
        (Plant(1.2, 1), (-2, 2), 0, 10),  # the goal takes all of the input
        (CART, (-1, 1), [990, 0], 1000),  # the origin is far away
    ],
)
def test_awkward_limits_do_not_bar_the_way(plant, limits, start, reference):
    controller, calm = LQR(plant, input_limits=limits), np.zeros((200, plant.state_dim))
    trace = simulate(controller, calm, initial_state=start, references=reference)
    assert trace.states[-1, 0] == pytest.approx(reference, rel=1e-3)


def test_the_budget_of_an_option_weighs_the_cost():
    # K = 0 leaves P = Q/(1 - 0.5²) = 4, so the budget is 4/(1 + 0.1² · 4).
    plant = Plant(0.5, 0.1)
    given = {"cost": QuadraticCost(3, 1), "policies": DACClass(plant, K=0, radius=100)}
    for option in ({"observer": True}, {"tracking": True}):
        assert FTRLController(plant, **given, **option).budget == pytest.approx(4 / 1.04)
    assert FTRLController(plant, **given).budget == pytest.approx(100)


def test_an_observer_suits_outputs_that_the_input_moves_weakly_or_strongly():
    weak = unstable_plants()["levitation"]
    lqg, ftrl, best = benchmark.output_costs(weak, "noisy sine", 0)
    assert lqg - ftrl > 0.85 * (lqg - best) > 0
    strong = measuring(plants()["non-normal"], 0)
    lqg, ftrl, _ = benchmark.output_costs(strong, "Gaussian", 0)
    assert ftrl < 1.05 * lqg


def test_a_spare_input_holds_what_a_limited_one_cannot():
    controller = LQR(Plant(0.5, [[1, 1]]), input_limits=(-1, [1, 10]))
    s, u = controller.set_point(12)
    assert (s.item(), u.sum()) == pytest.approx((12, 6))
    assert abs(u[0]) < 1
    with pytest.raises(ValueError, match="outside input_limits"):
        controller.set_point(23)


def test_a_moving_reference_is_anticipated():
    r, calm, cost = (
        5 * np.sin(np.arange(600) / 6),
        np.zeros((600, 2)),
        QuadraticCost([[9, 0], [0, 0]]),
    )
    lqr, ftrl = (simulate(kind(CART, cost), calm, references=r) for kind in (LQR, FTRLController))
    late, on_time = (abs(run.states[:-1, 0] - r)[-100:].max() for run in (lqr, ftrl))
    assert on_time < 0.05 < 1 < late
    assert_allclose(
        ftrl.costs, 9 * (ftrl.states[:-1, 0] - r) ** 2 + ftrl.inputs[:, 0] ** 2, atol=1e-9
    )


def test_lqg_is_python_controls():
    system = python_control.ss([[1.1, 0.5], [0, 0.7]], [[0], [1]], [[1, 0.2]], 0, dt=True)
    A, B, C, W = system.A, system.B, system.C, np.diag([1.0, 3.0])
    K = python_control.dlqr(system, C.T @ C, 1)[0]
    ahead = python_control.dlqe(A, np.eye(2), C, W, 0.2)[0]
    plant = Plant(system)
    L, y = np.linalg.solve(A, ahead), WAVES[:50, 0]
    assert_allclose(plant.kalman_gain(W, 0.2), L)
    loop, keep = A - B @ K, np.eye(2) - L @ C
    theirs = python_control.ss(loop @ keep, loop @ L, -K @ keep, -K @ L, dt=True)
    ours = LQR(plant, observer=plant.kalman_gain(W, 0.2))
    expected = python_control.forced_response(theirs, U=y).outputs
    assert_allclose([ours.act(one).item() for one in y], expected, atol=1e-9)


def test_an_observer_learns_from_the_outputs():
    lqg, ftrl, best = benchmark.output_costs(CART, "noisy sine", 0)
    assert lqg - ftrl > 0.85 * (lqg - best) > 0
    lqg, ftrl, _ = benchmark.output_costs(CART, "Gaussian", 0)
    assert ftrl < 1.05 * lqg


def test_an_observer_is_charged_for_what_it_measured():
    controller = LQR(CART, observer=True)
    u = controller.act(3).item()
    assert controller.observe() == pytest.approx(9 + u**2)


def test_hindsight_is_the_best_policy_under_references_and_noise():
    world = {"references": np.arange(300) // 100, "noise": WAVES[::-1, 0]}
    trace = simulate(FTRLController(CART, observer=True), WAVES, initial_state=[1, 2], **world)

    def costs(M):
        controller = FixedLearner(CART, trace.policies.K, M, observer=True)
        run = simulate(controller, WAVES, initial_state=[1, 2], **world)
        return np.append(run.states[:-1, 0] - world["references"], run.inputs)

    # The residuals are affine in M, so least squares on whole runs gives the best policy.
    base = costs(np.zeros((10, 1, 2)))
    columns = np.transpose([costs(M) - base for M in np.eye(20).reshape(20, 10, 1, 2)])
    least = base + columns @ np.linalg.lstsq(columns, -base, rcond=1e-9)[0]
    assert trace.hindsight.costs.sum() == pytest.approx(least @ least, rel=1e-6)


def test_tracking_follows_a_change_of_period_and_is_calm_in_noise():
    plant = plants()["scalar"]
    lqr, tracking, best, plain = benchmark.regime_costs(plant, 0)
    assert lqr - tracking > 0.9 * (lqr - best) > lqr - plain > 0
    w = disturbances("Gaussian", plant, 0)
    paid = [
        simulate(one, w).costs.sum() for one in (FTRLController(plant, tracking=True), LQR(plant))
    ]
    assert paid[0] < 1.07 * paid[1]


@pytest.mark.parametrize(("size", "price"), [(1e-6, 1), (1e6, 1), (1, 1e9)])
def test_tracking_does_not_depend_on_units(size, price):
    plain = simulate(FTRLController(CART, tracking=True), WAVES[:80])
    scaled = FTRLController(CART, QuadraticCost(price, price), tracking=True)
    assert_allclose(simulate(scaled, size * WAVES[:80]).inputs / size, plain.inputs, atol=1e-5)


def test_tracking_wakes_after_a_long_calm():
    tone = np.sin(np.arange(200) / 5)
    w = np.concatenate([tone, np.zeros(1500), tone])
    ftrl, lqr = (simulate(one, w) for one in (FTRLController(HEATER, tracking=True), LQR(HEATER)))
    assert ftrl.costs[-200:].sum() < lqr.costs[-200:].sum()


@pytest.mark.parametrize("options", [{"linearised": True}, {"tracking": True}])
def test_a_convex_cost_runs_past_200_rounds_like_the_same_function(options):
    convex = ConvexCost(lambda s, u: cp.sum_squares(s) + cp.sum_squares(u))
    w = np.sin(2 * np.pi * np.arange(210)[:, None] / 40 + [0, 1])
    runs = [
        simulate(FTRLController(CART, cost, **options), w)
        for cost in (convex, FunctionCost(squares))
    ]
    assert_allclose(runs[0].inputs, runs[1].inputs, atol=1e-6)
    assert runs[0].costs[-50:].sum() < simulate(LQR(CART), w).costs[-50:].sum() / 2


def test_a_function_cost_has_the_true_regret():
    policies, world = DACClass(CART, length=3), {"references": 2, "noise": WAVES[:60, 1]}
    function, quadratic = (
        simulate(FTRLController(CART, cost, policies=policies, observer=True), WAVES[:60], **world)
        for cost in (FunctionCost(squares), QuadraticCost())
    )
    best = quadratic.hindsight.costs.sum()
    assert function.policy_regret == pytest.approx(function.costs.sum() - best, rel=1e-4)


@pytest.mark.parametrize(
    "cost", [None, FunctionCost(absolute), ConvexCost(lambda s, u: cp.norm1(s))]
)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_made_mid_round_carries_on_alike(cost, clone):
    controller = FTRLController(CART, cost, **EVERYTHING)
    for y in WAVES[:8, 0]:
        controller.act(y, reference=1)
    twin = clone(controller)
    for y in WAVES[8:16, 0]:
        assert_array_equal(twin.act(y, applied=0.1), controller.act(y, applied=0.1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"state": [1, 2]}, "observer is y, must be a vector of length 1"),
        ({"reference": [1, 1]}, "unreachable: no constant input"),
        ({"reference": [1, 0, 0]}, "length 1, for the outputs, or 2"),
        ({"reference": np.nan}, "reference must be finite"),
        ({"reference": 1e150}, "must be below"),
        ({"applied": [1, 2]}, "applied must be a vector of length 1"),
        ({"applied": np.inf}, "applied must be finite"),
    ],
)
def test_a_refused_round_loses_nothing(arguments, message):
    controller, twin = (FTRLController(CART, **EVERYTHING) for _ in range(2))
    for y in WAVES[:6, 0]:
        assert_array_equal(controller.act(y), twin.act(y))
        with pytest.raises(ValueError, match=message):
            controller.act(**({"state": 1, "applied": 3} | arguments))
        with pytest.raises(ValueError, match="finite"):
            controller.observe(FunctionCost(lambda s, u: (1.0, (s * np.nan, u))))


DIRECT = Plant(python_control.ss(0.5, 1, 1, 1, dt=True))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LQR(CART, input_limits=3), r"must be \(low, high\)"),
        (lambda: LQR(CART, input_limits=(None, 3)), "inf for no limit"),
        (lambda: LQR(CART, input_limits=([0, 0], 1)), "vector of length 1"),
        (lambda: LQR(CART, input_limits=(1, -1)), "low < high"),
        (lambda: LQR(CART, input_limits=(np.nan, 1)), "low < high"),
        (lambda: LQR(HEATER, input_limits=(0, 10)).act(0, reference=20), "outside input_limits"),
        (lambda: LQR(Plant(CART.F, CART.G, [0, 1])).act([0, 0], reference=1), "unreachable"),
        (lambda: LQR(Plant(CART.F, CART.G, [0, 1]), observer=True), "not detectable"),
        (lambda: LQR(CART, observer=[0, 0]), "observer's loop"),
        (lambda: LQR(CART, observer=np.eye(2)), "states by outputs"),
        (lambda: LQR(CART).act(1), "observer=True"),
        (lambda: LQR(DIRECT, observer=True), "D is not 0"),
        (lambda: LQR(DIRECT).act(0, reference=1), "D is not 0"),
        (lambda: FTRLController(CART, tracking="yes"), "True or False"),
        (lambda: FTRLController(CART, tracking=True, step_size=1), "its own steps"),
        (lambda: simulate(LQR(CART), WAVES, noise=WAVES[:, 0]), "needs an observer"),
        (lambda: simulate(LQR(CART, observer=True), WAVES, noise=WAVES), r"shape \(300, 1\)"),
        (lambda: simulate(LQR(CART), WAVES, references=np.ones(7)), "a row for each round"),
        (lambda: simulate(LQR(CART), WAVES, references=WAVES), "in round 0: .* unreachable"),
    ],
)
def test_bad_options_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
