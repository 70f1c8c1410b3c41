"""Losses in plain Python, and the learners that need only their gradients."""

import pickle
from functools import partial

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax

import ocolib as oco
from ocolib import performative, samplers, solvers

ONE = oco.FiniteMemory(1)
MEMORIES = {
    "finite": (oco.FiniteMemory(3), 3),
    "discounted": (oco.DiscountedMemory(0.7), 3),
    "blocks": (oco.SequenceMemory([[[0.5, 1], [0, -0.5]]], tail=0.5), 3),
    "matrix": (oco.MatrixMemory([[0.5, 2, 0], [0, 0.5, 1], [0, 0, 0]], np.eye(3)[:, 1:]), None),
}
each_memory = pytest.mark.parametrize(("memory", "slots"), MEMORIES.values(), ids=MEMORIES)


def logistic(z, h):
    margin = np.vdot(z, h)
    return np.logaddexp(0, -margin), -expit(-margin) * z


def square(h):
    return ((h - 1) ** 2).sum(), 2 * (h - 1)


def features(memory, slots, rounds):
    shape = memory.history(np.ones((1, 2)), slots).shape
    return np.random.default_rng(0).normal(size=(rounds, *shape))


def descent(decisions, gradients):
    return decisions[-1] - 0.3 * gradients[-1]


def true_slopes(memory, slots, rows, decisions):
    """Each round's slope at the true history, pulled back along the constant decisions."""
    for t, z in enumerate(rows, 1):
        slope = logistic(z, memory.history(decisions[:t], slots))[1]
        yield [np.vdot(slope, memory.history([axis] * t, slots)) for axis in np.eye(2)]


@each_memory
def test_linearised_ftrl_takes_its_gradient_at_the_true_history(memory, slots):
    rows, domain = features(memory, slots, 8), oco.Ball(2, 0.5)
    losses = [oco.FunctionLoss(partial(logistic, z), slots) for z in rows]
    x = oco.play(oco.LinearisedFTRL(memory, domain, 0.3), losses).decisions
    totals = np.cumsum(list(true_slopes(memory, slots, rows, x)), axis=0)
    assert_allclose(x[1:], [domain.project(-0.3 * total) for total in totals[:-1]], atol=1e-12)


@each_memory
def test_a_gradient_learner_plays_the_projection_of_its_update(memory, slots):
    rows, domain = features(memory, slots, 8), oco.Box([-0.2, 0.1], 0.4)
    losses = [oco.FunctionLoss(partial(logistic, z), slots) for z in rows]
    x = oco.play(oco.GradientLearner(memory, domain, descent), losses).decisions
    steps = x - 0.3 * np.array(list(true_slopes(memory, slots, rows, x)))
    assert_allclose(x, [domain.project(point) for point in [[0, 0], *steps[:-1]]], atol=1e-12)


@each_memory
@pytest.mark.parametrize("step", [0.2, None])
def test_every_kind_of_loss_gives_the_same_game(memory, slots, step):
    def python(z, h):
        return (np.vdot(z, h) - 1) ** 2, 2 * (np.vdot(z, h) - 1) * z

    def cvxpy(z, h):
        return cp.square(cp.sum(cp.multiply(z, h)) - 1)

    kinds = [
        lambda z: oco.QuadraticLoss.least_squares(z.ravel(), 1),
        lambda z: oco.FunctionLoss(partial(python, z), slots),
        lambda z: oco.ConvexLoss(partial(cvxpy, z), slots),
    ]
    first, *others = (
        oco.play(oco.LinearisedFTRL(memory, oco.Ball(2), step), map(f, features(memory, slots, 5)))
        for f in kinds
    )
    for run in others:
        assert_allclose(run.decisions, first.decisions, atol=1e-10)
        assert run.policy_regret == pytest.approx(first.policy_regret, abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("step", [0.2, None])
def test_on_linear_losses_linearising_changes_nothing(seed, step):
    rng = np.random.default_rng(seed)
    memory, domain = samplers.any_memory(rng), samplers.any_domain(rng)
    losses = samplers.linear_losses(memory, rng.normal(size=(12, samplers.SLOTS, 2)))
    runs = [oco.play(kind(memory, domain, step), losses) for kind in (oco.FTRL, oco.LinearisedFTRL)]
    assert_allclose(runs[0].decisions, runs[1].decisions, atol=1e-12)


def test_exact_ftrl_takes_python_functions():
    loss = oco.FunctionLoss(square)
    run = oco.play(oco.FTRL(ONE, oco.Ball(1, 5), 1), [loss] * 4)
    assert_allclose(run.decisions.ravel(), [2 * t / (2 * t + 1) for t in range(4)], atol=1e-4)


def test_the_slopes_of_a_performative_loss_reach_back_through_the_population():
    population, seen = performative.Population(F=-1, rho=0.5, noise=[3, 5]), []

    def update(decisions, gradients):
        seen[:] = gradients
        return decisions[-1] + 0.5

    kinds = [
        performative.QuadraticLoss([[2, -2], [-2, 2]]),
        performative.ConvexLoss(lambda x, z: cp.square(x - z)),
    ]
    for loss in kinds:
        x = oco.play(oco.GradientLearner(population, oco.Box(0, 4), update), [loss] * 4).decisions
        up, down = (population.expected_loss(loss, x + shift) for shift in (0.5, -0.5))
        assert seen[-1] == pytest.approx(up - down)


@pytest.mark.parametrize("step", [0.1, None])
def test_a_round_calls_the_function_once_and_the_learner_keeps_nothing(step):
    calls = []
    loss = oco.FunctionLoss(lambda h: calls.append(1) or square(h))
    learner = oco.LinearisedFTRL(oco.FiniteMemory(3), oco.Ball(2), step)
    oco.play(learner, [loss] * 300)
    # 26 of the rounds are witnessed at two points, and a bisection finds the first scale.
    assert len(calls) == 300 + 2 * 26 + (0 if step else 8)
    calls.clear()
    size = len(pickle.dumps(learner))
    for _ in range(1000):
        learner.observe(loss)
    assert len(calls) == 1000 and len(pickle.dumps(learner)) == size


BAD_FUNCTIONS = {
    "must return .value, gradient": lambda h: 1.0,
    "shape of its argument": lambda h: (1.0, h.T),
    r"\(3, 2\); got \(2,\)": lambda h: (1.0, h[0]),
    "value .* must be finite": lambda h: (np.nan, h),
    "value .* must be one number": lambda h: (h, h),
    "gradient .* must be finite": lambda h: (1.0, h + np.inf),
    "gradient .* real numbers": lambda h: (1.0, "h"),
    "None for its gradient": lambda h: (1.0, None),
    "masked entries": lambda h: (1.0, np.ma.masked_greater(h + np.eye(3, 2), 0)),
    "failed on shape": lambda h: h[7],
    "failed .* newest first": lambda x, y: x,
}
LEARNERS = {
    "adaptive": oco.LinearisedFTRL,
    "exact": partial(oco.FTRL, step_size=0.1),
    "own": partial(oco.GradientLearner, update=descent),
}


@pytest.mark.parametrize("make", LEARNERS.values(), ids=LEARNERS)
@pytest.mark.parametrize("message", BAD_FUNCTIONS)
def test_a_bad_function_names_its_round_and_loses_nothing(make, message):
    learner, twin, fresh = (make(oco.FiniteMemory(3), oco.Ball(2)) for _ in range(3))
    good, bad = oco.LinearLoss(np.eye(3, 2)), oco.FunctionLoss(BAD_FUNCTIONS[message])
    for t in (1, 2, 3):
        with pytest.raises(ValueError, match=f"^in round {t}: .*{message}"):
            learner.observe(bad)
        learner.observe(good)
        twin.observe(good)
    assert_array_equal(learner.decide(), twin.decide())
    with pytest.raises(ValueError, match=f"^in round 3: .*{message}"):
        oco.play(fresh, [good, good, bad])


@pytest.mark.parametrize("memory", [ONE, oco.FiniteMemory(2), oco.MatrixMemory(np.eye(2) / 2)])
def test_a_function_may_overwrite_its_argument_and_reuse_its_gradient(memory):
    kept = np.zeros(memory.history(np.ones((1, 2))).shape)

    def thrifty(h):
        h -= 1
        kept[:] = 2 * h
        return (h**2).sum(), kept

    plain, run = (
        oco.play(oco.LinearisedFTRL(memory, oco.Ball(2)), [oco.FunctionLoss(function)] * 6)
        for function in (square, thrifty)
    )
    assert_array_equal(run.decisions, plain.decisions)
    assert run.policy_regret == plain.policy_regret


@pytest.mark.parametrize("form", [list, np.float32, np.int64, np.atleast_2d, np.vstack])
def test_the_form_of_a_gradient_does_not_matter(form):
    learner = oco.LinearisedFTRL(ONE, oco.Ball(2), 0.125)
    learner.observe(oco.FunctionLoss(lambda h: (0, form([1, 2]))))
    assert learner.decide().tolist() == [-0.125, -0.25]


@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
def test_gradient_error_tells_a_right_gradient_from_a_wrong_one(unit):
    z, h = np.array([[1, -2], [0.5, 3]]) / unit, np.array([[0.3, 0], [-0.2, 0.1]]) * unit

    def error(slip):
        loss = oco.FunctionLoss(lambda h: (logistic(z, h)[0], slip(logistic(z, h)[1])))
        return loss.gradient_error(h)

    assert error(np.copy) < 1e-7
    assert error(np.negative) == pytest.approx(2, rel=0.01)
    assert error(lambda g: 1.001 * g) == pytest.approx(0.001, rel=0.2)
    assert error(np.transpose) > 0.5 and error(np.zeros_like) == 1


def test_a_large_entry_does_not_hide_a_slip_in_a_small_one():
    assert oco.FunctionLoss(lambda h: (h @ [1e6, 1], [1e6, -1])).gradient_error([0, 0]) > 0.01
    assert oco.FunctionLoss(lambda h: (h @ [1e6, 1], [1e6, 1])).gradient_error([0, 0]) < 1e-9


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (oco.GradientLearner(ONE, oco.Ball(1), lambda x, g: x - 0.1 * g), "1: update failed"),
        (oco.LinearisedFTRL(ONE, oco.Ball(1), lambda t: 1 / (2 - t)), "2: step_size failed"),
    ],
)
def test_a_slip_in_an_update_or_a_schedule_names_its_round(learner, message):
    with pytest.raises(ValueError, match=f"in round {message}"):
        oco.play(learner, [oco.LinearLoss(1)] * 3)


def test_a_failed_update_loses_nothing():
    answers = [[np.nan], [1, 2], None, [0.5]]
    learner = oco.GradientLearner(ONE, oco.Ball(1), lambda x, g: answers.pop(0) or g[5:])
    for _ in range(3):
        with pytest.raises(ValueError, match="in round 1: the result of update"):
            learner.observe(oco.LinearLoss(1))
    learner.observe(oco.LinearLoss(1))
    assert (learner.rounds, learner.decide().tolist()) == (1, [0.5])


def test_an_idealised_loss_has_a_slope_whatever_its_kind():
    losses = [
        oco.LinearLoss([3, 0]),
        oco.ConvexLoss(lambda h: 3 * h[1]),
        oco.FunctionLoss(lambda h: (1.5 * h.sum(), [1.5, 1.5])),
    ]
    run = oco.play(oco.LinearisedFTRL(oco.FiniteMemory(2), oco.Ball(1)), losses)
    assert [f.slope(0.2).tolist() for f in run.idealised] == [[3]] * 3
    assert (run.idealised[1] + run.idealised[2])(1) == 6


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_entropy_is_exponential_weights(unit):
    rows = np.random.default_rng(0).uniform(0, 400, (10, 1000))
    learner = oco.LinearisedFTRL(ONE, oco.Simplex(1000), 0.5 / unit, oco.Entropy())
    run = oco.play(learner, map(oco.LinearLoss, unit * rows))
    assert_allclose(run.decisions, softmax(-0.5 * (rows.cumsum(0) - rows), axis=1), atol=1e-12)


@pytest.mark.parametrize("step", [0.7, None])
def test_entropy_agrees_with_its_cvxpy_form_on_curved_losses(step):
    written = oco.Regulariser(lambda x: -cp.sum(cp.entr(x)), 1, np.log(3))
    losses = [oco.QuadraticLoss.least_squares(row, 1) for row in ([2, 0, 3], [0, 3, 1], [1, 1, 4])]
    ours, theirs = (
        oco.play(oco.FTRL(ONE, oco.Simplex(3), step, regulariser), losses).decisions
        for regulariser in (oco.Entropy(), written)
    )
    assert_allclose(ours, theirs, atol=1e-3)


def test_the_bound_of_entropy_holds_in_its_own_norm_and_beats_the_euclidean_one():
    memory, domain, entropy, T = oco.FiniteMemory(2), oco.Simplex(500), oco.Entropy(), 200
    gradients = np.random.default_rng(0).choice([-1, 1], (T, 2, 500))
    L = entropy.lipschitz(memory, gradients[0])
    assert pytest.approx(2**0.5) == L
    step = oco.tuned_step_size(memory, domain, T, L, regulariser=entropy)
    run = oco.play(oco.FTRL(memory, domain, step, entropy), map(oco.LinearLoss, gradients))
    bound = oco.regret_bound(memory, domain, T, L, regulariser=entropy)
    assert 0 < run.policy_regret <= bound
    assert bound < oco.regret_bound(memory, domain, T, memory.dual_norm(gradients[0])) / 5


def test_entropy_needs_a_simplex():
    with pytest.raises(ValueError, match="domain must be a Simplex"):
        oco.FTRL(ONE, oco.Ball(2), 1, oco.Entropy())


def hinge(z, h):
    margin = np.vdot(z, h)
    return max(0, 1 - margin), -z * (margin < 1)


@pytest.mark.parametrize("domain", [oco.Ball(4, 3), oco.Box([-1] * 4, 2), oco.Simplex(4)], ids=repr)
@pytest.mark.parametrize(
    ("function", "written"),
    [(logistic, lambda m: cp.logistic(-m)), (hinge, lambda m: cp.pos(1 - m))],
)
def test_the_regret_is_the_true_one_and_lies_in_its_bracket(domain, function, written):
    rows = np.random.default_rng(0).normal(0.3, 1, size=(30, 2, 4))
    losses = [oco.FunctionLoss(partial(function, z)) for z in rows]
    run = oco.play(oco.LinearisedFTRL(oco.FiniteMemory(2), domain), losses)
    x, held = cp.Variable(4), np.vstack([rows[0, 0], rows[1:].sum(axis=1)])
    best = solvers.solve(cp.Problem(cp.Minimize(cp.sum(written(held @ x))), domain.constraints(x)))
    low, high = run.regret_bracket
    assert low - 1e-6 <= run.losses.sum() - best <= high + 1e-6
    assert low <= run.policy_regret <= high and run.optimality_gap < 1e-5 * best


def test_an_open_gap_is_told_with_its_bracket(monkeypatch):
    monkeypatch.setattr(solvers.level_method, "MAX_STEPS", 0)
    run = oco.play(oco.LinearisedFTRL(ONE, oco.Ball(1, 5), 0.1), [oco.FunctionLoss(square)])
    assert run.regret_bracket[0] <= 1 <= run.regret_bracket[1]
    with pytest.raises(oco.SolverError, match="regret is between"):
        _ = run.policy_regret


def test_a_function_whose_data_changed_gives_no_regret():
    target = np.zeros(1)

    def losses():
        for target[0] in (0.1, 0.2, 0.3):
            yield oco.FunctionLoss(lambda h: square(h - target))

    run = oco.play(oco.LinearisedFTRL(ONE, oco.Ball(1)), losses())
    with pytest.raises(ValueError, match="in round 1.*Bind each round's data"):
        _ = run.policy_regret


def test_data_that_changed_only_a_gradient_gives_no_regret():
    losses = (oco.FunctionLoss(lambda h: (h * y, y)) for y in (-5, 1))  # noqa: B023
    run = oco.play(oco.LinearisedFTRL(ONE, oco.Ball(1), 0.1), losses)
    with pytest.raises(ValueError, match="one gradient in round 1"):
        _ = run.policy_regret


@pytest.mark.parametrize(
    "function",
    [
        lambda h: (-square(h)[0], -square(h)[1]),
        lambda h: (-(h**2).sum(), -2 * h),
        lambda h: (square(h)[0], -square(h)[1]),
        lambda h: (square(h)[0], 0 * h),
    ],
    ids=["concave", "at a summit", "wrong sign", "no gradient"],
)
def test_a_tangent_above_the_function_gives_no_regret(function):
    run = oco.play(oco.LinearisedFTRL(ONE, oco.Ball(2, 3), 0.1), [oco.FunctionLoss(function)] * 3)
    with pytest.raises(ValueError, match="must be convex"):
        _ = run.policy_regret
