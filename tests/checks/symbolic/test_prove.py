import sys

import pytest
import sympy as sp

import ocolib as oco
from ocolib.checks.report import CannotTell

x, y = sp.symbols("x y", real=True)
a, b, c = sp.symbols("a b c", positive=True)
n, prime = sp.Symbol("n", integer=True), sp.Symbol("p", prime=True)


@pytest.mark.parametrize(
    "relation, over",
    [
        (2 * x <= 1 + x**2, None),
        (x**2 <= x, {"x": (0, 1)}),
        (x * y <= y**2, {x: (0, y)}),
        (n <= n**2, None),
        (0.1 * x + 0.2 * x <= 0.3 * x + y**2, None),
        (a / (b + c) + b / (a + c) + c / (a + b) >= 1.5, None),
        (sp.sqrt(a + b) < sp.sqrt(a) + sp.sqrt(b), None),
        (sp.cbrt(a) <= (a + 2) / 3, None),
        (2 * sp.sqrt(2) <= a + 2 / a, None),
        (a / sp.sqrt(a + b) <= 2 * (sp.sqrt(a + b) - sp.sqrt(b)), None),
        (abs(x + y) <= 2 * sp.Max(abs(x), abs(y)), None),
        (sp.Implies(x > 1, (1 / x < 1) & (sp.sqrt(x) < x)), None),
        (sp.Eq((x + y) ** 2, x**2 + 2 * x * y + y**2), None),
        (1 / (1 - x) >= 1, {"x": (0, 1 - 1e-15)}),
        (x**2 >= 0, {x: (0, 1)}),
        (a * b <= b, {a: (1 - b, 1), b: (0, 1)}),
        (x * y <= 1, {x + y: (-2, 2)}),
        (sp.Implies((x > 0) & (1 / x < 1), x > 1), None),
        ((x <= 0) | (1 / x > 0), None),
        (sp.Equivalent(x**2 <= 1, abs(x) <= 1), None),
        (1 / (1 - x) > 1, {"x": sp.Interval.open(0, 1)}),
        (sp.Piecewise((x**2 / 2, abs(x) <= 1), (abs(x) - 0.5, True)) <= x**2 / 2, None),
        (sp.Piecewise((sp.sqrt(x), x > 1), (1, True)) >= 1, None),
        (sp.ceiling(x) < x + 1, None),
        (sp.Eq(sp.floor(n / 2) + sp.ceiling(n / 2), n), None),
        (sp.Eq(sp.sign(x) * x, abs(x)), None),
        (prime**2 >= 2 * prime, None),
    ],
    ids=str,
)
def test_true_relations_are_proved(relation, over):
    assert repr(oco.prove(relation, over)) == "✓ Proved · symbolic"


@pytest.mark.parametrize(
    "relation, over",
    [
        (2 * x < 1 + x**2, None),
        (x**2 < x, {"x": (0.5, 1)}),
        (x**2 <= x, {"x": (0, 1 + sp.Rational(1, 10**30))}),
        (x**2 <= x, {"x": (0, 1.0000000000000002)}),
        ((x**2 - 2) ** 2 > 0, None),
        ((x**5 - x - 1) ** 2 > 0, None),
        (sp.sqrt(a + b) >= sp.sqrt(a) + sp.sqrt(b), None),
        (n**2 >= 5 * n, None),
        (sp.floor(x + y) <= sp.floor(x) + sp.floor(y), None),
        (sp.ceiling(x) <= x + 0.9, {x: (-3, -2)}),
        (sp.sign(x) ** 2 >= 1, None),
        (x**2 < x, {x: sp.Interval.Lopen(0, 1)}),
        (sp.Piecewise((x, x < 1), (x**2, True)) <= x, None),
        (sp.Implies(x > 0, x**2 >= x), None),
    ],
    ids=str,
)
def test_a_false_relation_gets_an_exact_counterexample(relation, over):
    with pytest.raises(oco.ClaimError, match="fails at") as caught:
        oco.prove(relation, over)
    values = {symbol: caught.value.instance[symbol.name] for symbol in relation.free_symbols}
    assert not any(value.has(sp.Float) for value in values.values())
    if any(value.has(sp.CRootOf) for value in values.values()):
        assert abs(sp.N(relation.lhs.subs(x, sp.N(values[x], 50)), 50)) < 1e-80
    else:
        assert relation.subs(values) == sp.false


@pytest.mark.parametrize(
    "relation, over",
    [
        (1 / (1 - x) >= 1, {x: (0, 1)}),
        (sp.sqrt(x) <= 2, {x: (-1, 1)}),
        (sp.Piecewise((x, x > 0)) <= abs(x), None),
        (x**-2 > x - x**2 - 1, None),
        (sp.Implies(1 / x > 1, x > 0), None),
    ],
)
def test_a_side_that_is_undefined_somewhere_is_not_proved(relation, over):
    with pytest.raises(oco.ClaimError, match="undefined at"):
        oco.prove(relation, over)


def test_what_is_not_decided_in_time_is_not_proved():
    i, j, k = sp.symbols("i j k", integer=True, positive=True)
    with pytest.raises(CannotTell, match="cannot decide"):
        oco.prove(sp.Ne(i**3 + j**3, k**3), timeout=0.2)


def test_z3_is_stopped_where_it_would_overrun_its_own_limit():
    with pytest.raises(CannotTell, match="within 1 s"):
        oco.prove(x**1000 <= x, {x: (0, 1)}, timeout=1)


@pytest.mark.parametrize(
    "relation, over, message",
    [
        (True, None, "sympy relation"),
        ("x <= 1", None, "sympy relation"),
        (x + 1, None, "sympy relation"),
        (sp.exp(x) >= 1 + x, None, "none of these"),
        (x <= sp.pi, {x: (0, 1)}, "none of these"),
        (x <= 1, {"y": (0, 1)}, "over names 'y'"),
        (x <= 1, {x: (1, 0)}, "empty"),
        (n * (n - 2) >= 0, {n: [0, 2]}, "must be a tuple"),
        (a <= 1, {a: (-1, 1)}, "contradicts"),
        (a >= 0, {a: (-1, 1)}, "contradicts"),
        (a**3 + a > 0, {"a": (-1, 1)}, "symbol itself"),
        (a**3 + a <= 0, {"a": (-1, 1)}, "symbol itself"),
        (a + b > b * x**2, {a: (y, 1), x: (0, 1)}, "contradicts"),
        (a >= 0, {a: (b - 1, b)}, "contradicts"),
        (
            sp.Symbol("d", negative=True) < 0,
            {sp.Symbol("d", negative=True): (-1, 1)},
            "contradicts",
        ),
        (x <= 1, {"x": (0, 5), x: (0, 1)}, "two ranges"),
        (x**1001 <= 1, {x: (0, 1)}, "up to 1000"),
        (n <= -5, {n: (0.2, 0.8)}, "no values"),
        (sp.Implies(x**2 + 1 < x, x < 0), None, "no values"),
    ],
    ids=str,
)
def test_bad_input(relation, over, message):
    with pytest.raises(ValueError, match=message):
        oco.prove(relation, over)


def test_without_z3_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "z3", None)
    with pytest.raises(ImportError, match="z3-solver"):
        oco.prove(x <= x**2 + 1)


def test_a_counterexample_must_meet_the_assumptions():
    with pytest.raises(CannotTell, match="cannot decide"):
        oco.prove(sp.Ne(sp.Symbol("q", rational=True) ** 2 + x**2 * y**2, 2), {x: (0, 0)})
    with pytest.raises(ValueError, match="real numbers"):
        oco.prove(sp.Symbol("w", imaginary=True) ** 2 + x**2 >= 0)
