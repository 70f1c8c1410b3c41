import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import logsumexp, rel_entr

import ocolib as oco

from ..claims import failure


def softmax(z):
    return np.exp(z - logsumexp(z))


def block_length(T):
    return math.floor(T ** (1 / 3))


def single(rng):
    return rng.random(8, np.float32) ** 4


PROBABILITY = (0.001, 0.999)
ALL_SIZES = oco.Interval(1e-20, 1, log=True)
TRUE = {
    "log": (lambda x: (math.log(1 + x), x), {"x": (-0.9, 3)}),
    "log, small": (lambda x: (np.log(1 + x), x), {"x": (0, 1e-6)}),
    "log, of a power": (lambda x: (np.log(1 + x**4), x**4), {"x": (0, 1)}),
    "log, listed": (lambda x: (np.log(1 + x), x), {"x": np.logspace(-18, 0, 200)}),
    "log, by entry": (lambda x: (np.log(1 + x), x), {"x": oco.Interval(1e-18, 1, 20, log=True)}),
    "exp": (lambda x: (x, np.exp(x) - 1), {"x": oco.Interval(1e-30, 1, log=True)}),
    "cosine": (lambda x: (1 - math.cos(x), x * x / 2), {"x": (0, 3)}),
    "Pinsker": (
        lambda p, q: (2 * (p - q) ** 2, rel_entr(p, q) + rel_entr(1 - p, 1 - q)),
        {"p": PROBABILITY, "q": PROBABILITY},
    ),
    "Gibbs": (
        lambda a, b: (0, rel_entr(softmax(a), softmax(b)).sum()),
        {"a": oco.Interval(-3, 3, 3), "b": oco.Interval(-3, 3, 3)},
    ),
    "cosine, from below": (lambda x: (0.2 * x * x, 1 - math.cos(x)), {"x": ALL_SIZES}),
    "sine": (lambda x: (x**3 / 7, x - np.sin(x)), {"x": (0, 1)}),
    "cosine, at its root": (lambda x: (math.cos(x), math.pi / 2 - x), {"x": (0, math.pi / 2)}),
    "log-sum-exp": (
        lambda z: (z.max(), logsumexp(z), z.max() + math.log(4)),
        {"z": oco.Interval(-30, 30, 4)},
    ),
    "Hoeffding": (
        lambda p, s: (math.log(1 - p + p * math.exp(s)) - p * s, s * s / 8),
        {"p": (0, 1), "s": (-5, 5)},
    ),
    "variance": (lambda x: (0, np.mean(x**2) - np.mean(x) ** 2), {"x": oco.Interval(-9, 9, 3)}),
    "single precision": (lambda x: (np.float32(x) / 3 * 3, x), {"x": (1, 2)}),
    "single precision, log": (lambda x: (np.log(1 + x), x), {"x": single}),
    "single precision, cosine": (lambda x: (1 - np.cos(x), x * x / 2), {"x": single}),
    "single precision, tanh": (lambda x: (np.tanh(x), np.sinh(x) / np.cosh(x)), {"x": single}),
    "Gram": (lambda A: (0, np.linalg.eigvalsh(A @ A.T)), {"A": oco.Interval(-100, 100, (3, 3))}),
    "singular Gram": (
        lambda A: (0, np.linalg.eigvalsh(A @ A.T)),
        {"A": lambda rng: 1e8 * rng.normal(size=(6, 2))},
    ),
    "Cauchy-Schwarz": (
        lambda u, v: (0, (u @ u) * (v @ v) - (u @ v) ** 2),
        {"u": oco.Interval(-50, 50, 2), "v": oco.Interval(-50, 50, 2)},
    ),
}
# True as well, but computed with an error that is large beside the sides.
SWAMPED = {
    "log, tiny": (lambda x: (np.log(1 + x), x), {"x": oco.Interval(1e-20, 1e-10, log=True)}),
    "log, far out": (lambda x: (x * math.log(1 + 1 / x), 1), {"x": (1, 1e12)}),
    "e": (lambda x: ((1 + 1 / x) ** x, math.e), {"x": (1, 1e9)}),
    "e, by integers": (lambda n: ((1 + 1 / n) ** n, math.e), {"n": range(1, 10**12)}),
    "cosine, far out": (lambda x: (x * x * (1 - math.cos(1 / x)), 0.5), {"x": (1, 1e9)}),
    "cosine, lost": (lambda x: (0.4, (1 - math.cos(x)) / x**2), {"x": ALL_SIZES}),
    "Mills": (
        lambda x: ((1 - math.erf(x / 2**0.5)) / 2 * x * math.exp(x * x / 2), math.tau**-0.5),
        {"x": (1, 9)},
    ),
    "variance": (
        lambda x: (0, np.mean(x**2) - np.mean(x) ** 2),
        {"x": oco.Interval(1e6, 1e6 + 1, 3)},
    ),
    "absorbed": (lambda x: (x + 1e15 - 1e15, x), {"x": (0, 100)}),
    "single precision, hidden": (lambda x: (float(np.float32(x) / 3 * 3), x), {"x": (1, 2)}),
    "single precision, lost": (
        lambda x: (0.4, (1 - np.cos(np.float32(x))) / np.float32(x) ** 2),
        {"x": oco.Interval(1e-6, 1, log=True)},
    ),
    "half precision": (
        lambda z: (np.exp(z).sum() / np.exp(z).astype(float).sum(), 1),
        {"z": lambda rng: rng.normal(size=10).astype(np.float16)},
    ),
    "arguments that nearly agree": (
        lambda x, y: (1, 2 * (np.exp(x) - np.exp(y) - np.exp(y) * (x - y)) / (x - y) ** 2),
        {"x": [1.1252915539539286e-07], "y": [1.1252915536003135e-07]},
    ),
    "cube root": (lambda T: (T + 1, (block_length(T) + 1) ** 3), {"T": range(500, 520)}),
    "fifth root": (lambda T: (math.ceil(T**0.2), 10), {"T": [10**5]}),
    "quotient": (lambda x: (math.log(1 + x) / x, 1), {"x": oco.Interval(1e-18, 1, log=True)}),
    "cosine, divided": (
        lambda x: ((1 - math.cos(x)) / x**2, 0.5),
        {"x": oco.Interval(1e-9, 1, log=True)},
    ),
    "roots, far out": (
        lambda x: (math.sqrt(x + 1) - math.sqrt(x), 0.5 / math.sqrt(x)),
        {"x": oco.Interval(1, 1e15, log=True)},
    ),
}
FALSE = {
    "tiny": (lambda x: (2 * x, x), {"x": oco.Interval(1e-25, 1e-14, log=True)}),
    "only near 0": (lambda x: (np.sqrt(x), 1e5 * x), {"x": oco.Interval(1e-14, 1, log=True)}),
    "ceiling": (lambda x: (math.ceil(x), x + 0.9), {"x": (0, 100)}),
    "floor, at a step": (lambda x: (math.floor(x), 0.999 * x), {"x": [2.0]}),
    "at one point": (lambda x: (float(x == 0), 0.5), {"x": (0, 1)}),
    "fast waves": (lambda x: (math.sin(1e7 * x), 0.9), {"x": (0, 1)}),
    "beside noise": (lambda x: (np.log(1 + x), x - 0.501 * x * x), {"x": (0, 1e-2)}),
    "Pinsker, overdone": (
        lambda p, q: (2.01 * (p - q) ** 2, rel_entr(p, q) + rel_entr(1 - p, 1 - q)),
        {"p": PROBABILITY, "q": PROBABILITY},
    ),
    "Gram, overdone": (
        lambda A: (1e-6, np.linalg.eigvalsh(A @ A.T)),
        {"A": oco.Interval(-100, 100, (3, 3))},
    ),
    "cube root": (lambda T: (T ** (1 / 3), block_length(T) + 0.9), {"T": range(500, 520)}),
    "at a pole": (lambda x, y: (1 / max(abs(x - y), 1e-9), 1e6), {"x": (1, 2), "y": (1, 2)}),
    "at the very end": (lambda x: (x - 1 + 1e-10, 0), {"x": (0, 1)}),
    "fine steps": (lambda e: (math.ceil(1 / e), 1 / e + 0.5), {"e": (1e-4, 1e-3)}),
    "nearest integer": (lambda x: (abs(np.round(x) - x), 0.4), {"x": (0, 1e12)}),
    "steps beside a large entry": (lambda x: ([1e15, np.ceil(x)], [1e15, x + 0.5]), {"x": (0, 9)}),
    "e, overdone": (lambda x: ((1 + 1 / x) ** x, 0.99 * math.e), {"x": (1, 1e15)}),
}


def scaled(sides, scale):
    return lambda **at: [scale * np.asarray(side) for side in sides(**at)]


@pytest.mark.parametrize("scale", [1, 1e9])
@pytest.mark.parametrize("name", TRUE)
def test_negligible_rounding_is_forgiven(name, scale):
    sides, over = TRUE[name]
    assert oco.check(scaled(sides, scale), over, trials=60).worst_ratio <= 1


@pytest.mark.parametrize("name", SWAMPED)
def test_large_rounding_neither_passes_nor_refutes(name):
    for seed, function in enumerate([oco.check, oco.refute]):
        with pytest.raises(oco.CannotTell, match="cannot tell .* Rewrite") as caught:
            function(*SWAMPED[name], trials=60, search=100, seed=seed)
        left, right = SWAMPED[name][0](**caught.value.instance)
        assert float(left) > right


def test_single_precision_excuses_only_its_own_rounding():
    over = {"x": single}
    assert "rounding" in oco.check_equal(lambda x: (float(softmax(x).sum()), 1), over).note
    assert failure(lambda x: (softmax(x).sum(), 0.99999), over).link == 1


def test_the_search_does_not_chase_rounding():
    calls = []

    def curvature(x, y):
        calls.append(x)
        bregman = np.exp(x) - np.exp(y) - np.exp(y) * (x - y)
        return 1, 2 * bregman / (x - y) ** 2 if abs(x - y) > 1e-100 else 1

    with pytest.raises(oco.CannotTell):
        oco.check(curvature, {"x": (0, 1), "y": (0, 1)})
    assert len(calls) < 50_000


def test_the_advice_settles_it():
    over = {"x": (1, 1e12)}
    assert oco.check(lambda x: (x * math.log1p(1 / x), 1), over).worst_ratio <= 1
    assert oco.check(SWAMPED["log, far out"][0], {"x": (1, 1e4)}).worst_ratio < 1
    assert oco.check(SWAMPED["log, far out"][0], over, atol=1e-3).worst_ratio <= 1


@pytest.mark.parametrize("name", FALSE)
def test_a_real_violation_is_not_taken_for_rounding(name):
    sides, over = FALSE[name]
    for scale in (1, 1e30):
        left, right = sides(**failure(scaled(sides, scale), over).instance)
        assert np.any(np.greater(left, right))
    with pytest.raises(oco.ClaimError):
        oco.check(scaled(sides, 1e-30), over, trials=30)


@pytest.mark.parametrize(
    "sides, over",
    [
        (lambda e: (math.ceil(1 / e), 1 / e + 0.5), {"e": (1e-8, 1e-7)}),
        (lambda x: (np.floor(1 / x), 9.5), {"x": [0.1]}),
        (lambda n: (n % 7 / 2, 2.9), {"n": range(10**12, 10**13)}),
    ],
)
def test_true_steps_that_look_like_rounding_do_not_pass(sides, over):
    with pytest.raises(oco.ClaimError):
        oco.check(sides, over, trials=20)


@pytest.mark.parametrize(
    "sides, over",
    [
        (lambda n: (sum(math.cos(math.tau * k / n) for k in range(n)), 0), {"n": range(2, 20)}),
        (lambda n: (sum(math.sin(math.tau * k / n) for k in range(n)), 0), {"n": range(2, 20)}),
        (lambda n: (math.sin(n * math.pi), 0), {"n": range(200)}),
        (lambda n, x: (x * math.sin(n * math.pi), 0), {"n": range(5), "x": (1, 2)}),
        (lambda a, b: ((a + b) - a - b, 0), {"a": (0, 1e3), "b": (0, 1)}),
        (lambda x: (1 - math.cos(x), 2 * math.sin(x / 2) ** 2), {"x": ALL_SIZES}),
        (
            lambda A: (1e9 * A @ np.linalg.inv(A), 1e9 * np.eye(3)),
            {"A": lambda g: g.random((3, 3))},
        ),
    ],
)
def test_true_equalities_with_zeros_pass(sides, over):
    assert "rounding" in oco.check_equal(sides, over, trials=40).note


def test_a_loop_that_never_ends_when_rounding_up_is_stopped():
    def series(x):
        total, term = 0.0, 1.0
        while total + term != total:
            total, term = total + term, term * x
        return total, 1.9

    assert failure(series, {"x": [0.5]}).instance == {"x": 0.5}


def test_the_rounding_mode_is_restored_after_an_interrupt():
    def sides(tiny):
        if 1 + tiny > 1 or 1 - tiny < 1:
            raise KeyboardInterrupt
        return 2, 1

    with pytest.raises(KeyboardInterrupt):
        oco.check(sides, {"tiny": [1e-30]})
    assert sides(1e-30) == (2, 1)


def test_noise_at_one_scale_excuses_no_violation_at_another():
    def sides(x):
        return np.log(1 + x) / x + 0.3 * (x == 0.5), 1

    assert failure(sides, {"x": [*np.logspace(-16, -13, 300), 0.5]}).instance == {"x": 0.5}


def test_fractions_and_dicts_replay_as_printed():
    given = {"a": Fraction(1, 3), "b": {"v": np.array([0.1234567890123])}}
    place = oco.refute(lambda a, b: (a, b["v"]), instances=[given]).place
    assert eval(f"dict({place})") == {"a": Fraction(1, 3), "b": {"v": [0.1234567890123]}}


def test_the_report_says_how_large_the_rounding_was():
    assert "e-1" in oco.check(*TRUE["log, small"]).note
    assert oco.check(lambda x: (x, 2 * x), {"x": (0, 1)}).note == ""


def test_an_equality_forgives_rounding_and_nothing_more():
    over = {"x": oco.Interval(1e-12, 1, log=True)}
    assert not oco.check_equal(lambda x: (np.exp(x) - 1, np.expm1(x)), over).refuted
    assert not oco.check_equal(lambda x: (np.sin(x) ** 2 + np.cos(x) ** 2 - 1, 0), over).refuted
    assert oco.refute_equal(lambda x: (np.sin(x) ** 2 + np.cos(x) ** 2 - 1, 1e-12), over).refuted


def test_sides_that_are_random_are_not_taken_for_rounding():
    rng = np.random.default_rng(0)
    assert failure(lambda x: (x + rng.normal(), x + 1), {"x": (0, 1)}).link == 1


def test_measuring_the_noise_stays_within_the_intervals():
    seen = []

    def sides(x):
        seen.append(x)
        return math.log(1 + x), x

    assert "rounding" in oco.check(sides, {"x": (1e-15, 1e-6)}).note
    assert min(seen) >= 1e-15 and max(seen) <= 1e-6


@pytest.mark.parametrize(
    "sides, over",
    [
        (lambda: (0.1 + 0.2 - 0.3, 0), None),
        (lambda: (math.sin(math.pi), 0), None),
        (lambda: (2.0**-50, 0), None),
        (lambda n: (math.ldexp(1, -n), 0), {"n": range(48, 54)}),
    ],
)
def test_a_tiny_gap_that_no_test_can_move_is_left_undecided(sides, over):
    with pytest.raises(oco.CannotTell):
        oco.check_equal(sides, over)
    assert oco.check_equal(sides, over, atol=1e-12)
