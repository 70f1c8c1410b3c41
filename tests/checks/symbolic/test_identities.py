import threading
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
import sympy as sp

import ocolib as oco
from ocolib.checks.report import CannotTell
from ocolib.checks.symbolic.cross_check import unconfirmed_point

k, m = sp.symbols("k m", integer=True, positive=True)
rho, x = sp.Symbol("rho", positive=True), sp.Symbol("x", real=True)
GEOMETRIC = sp.Sum(rho**k, (k, 0, sp.oo))


def test_a_conditional_sum_takes_the_case_of_its_interval():
    total = oco.closed_form(sp.Sum(k**2 * rho ** (2 * k), (k, 0, sp.oo)), {rho: (0, 1)})
    assert not total.has(sp.Piecewise)
    assert total.subs(rho, sp.Rational(1, 2)) == sp.Rational(20, 27)


@pytest.mark.parametrize("over", [None, {rho: (0, 2)}])
def test_a_case_inside_the_interval_is_kept(over):
    total = oco.closed_form(sp.Sum(k * rho**k, (k, 0, m - 1)), over)
    assert total.subs({rho: 1, m: 4}) == 6
    assert total.subs({rho: sp.Rational(1, 2), m: 4}) == sp.Rational(11, 8)


def test_a_special_case_is_left_out_only_where_a_side_is_undefined():
    total, formula = sp.Sum(rho**k, (k, 0, m - 1)), (1 - rho**m) / (1 - rho)
    assert oco.check_identity(total, formula, {rho: (0, 1)}).evidence == "symbolic"
    assert not oco.check_identity(total, formula).refuted
    assert oco.refute_identity(total, sp.Piecewise((0, sp.Eq(rho, 1)), (formula, True))).refuted
    with pytest.raises(oco.ClaimError):
        oco.check_identity(sp.Piecewise((0, sp.Eq(x, 999)), (1 / x, True)), 1 / x)


@pytest.mark.parametrize("over", [None, {rho: (0, 2)}, {rho: (1, 2)}])
def test_a_series_is_not_summed_where_it_may_diverge(over):
    with pytest.raises(oco.ClaimError, match="unevaluated"):
        oco.check_identity(GEOMETRIC, 1 / (1 - rho), over)


@pytest.mark.parametrize("function", [oco.check_identity, oco.refute_identity])
@pytest.mark.parametrize(
    "side, message",
    [
        (sp.Sum(sp.Function("f")(k), (k, 1, m)), "unevaluated"),
        (sp.Integral(sp.Function("f")(x), (x, 0, 1)), "unevaluated"),
        (sp.Sum(1 / k, (k, 1, sp.oo)), "infinite"),
        (sp.Limit(sp.sin(x), x, sp.oo), "undefined"),
        (float("nan"), "undefined"),
    ],
)
def test_what_sympy_cannot_evaluate_fails_even_against_itself(function, side, message):
    with pytest.raises(oco.ClaimError, match=message):
        function(side, side)


def test_an_undecided_identity_neither_holds_nor_is_refuted():
    f, g = sp.Function("f")(x), sp.Function("g")(x)
    with pytest.raises(CannotTell, match="cannot decide"):
        oco.check_identity(f, g)
    with pytest.raises(oco.ClaimError, match="no values"):
        oco.refute_identity(f, g)


def test_agreement_on_small_values_is_no_proof():
    with pytest.raises(oco.ClaimError):
        oco.check_identity(sp.Max(m, 1000), 1000)


def test_a_periodic_condition_is_not_judged_by_its_first_period():
    with pytest.raises(oco.ClaimError, match="1 ≠ 0"):
        oco.check_identity(sp.Piecewise((1, sp.sin(x) > 0), (0, True)), 0, {x: (7, 8)})


def test_a_false_identity_gives_exact_values_that_replay():
    with pytest.raises(oco.ClaimError, match="the identity fails") as caught:
        oco.check_identity(sp.Sum(k, (k, 1, m)), m**2)
    n = caught.value.instance["m"]
    assert n.is_Integer and n > 0 and sum(range(n + 1)) != n**2


def test_a_small_error_is_refuted_and_shown():
    left, right = oco.refute_identity(x + sp.Rational(1, 10**10), x).note.split(" ≠ ")
    assert float(left) > float(right)


def test_a_long_decimal_is_not_taken_for_a_simple_fraction():
    assert oco.refute_identity(0.333333333333 * x, x / 3).refuted


@pytest.mark.parametrize("function", [oco.check_identity, oco.refute_identity])
def test_a_rounded_irrational_is_refused_and_refutes_nothing(function):
    with pytest.raises(ValueError, match="rounded number"):
        function(2**0.5 * x, sp.sqrt(2) * x)


@pytest.mark.parametrize(
    "sides", [(0.1 * x + 0.2 * x, 0.3 * x), (1 / 3 * x, x / 3), (1e30 * x, 10**30 * x)]
)
def test_rounding_refutes_nothing(sides):
    assert not oco.check_identity(*sides).refuted
    with pytest.raises(oco.ClaimError, match="no values"):
        oco.refute_identity(*sides)


@pytest.mark.parametrize(
    "ends, sign", [((0, 1), -1), ((1, sp.oo), 1), ((-sp.oo, -20), -1), ((1, 1 + rho), 1)]
)
def test_an_interval_settles_signs_and_confines_counterexamples(ends, sign):
    assert not oco.check_identity(sp.sqrt((x - 1) ** 2), sign * (x - 1), {x: ends}).refuted
    with pytest.raises(oco.ClaimError, match="no values"):
        oco.refute_identity(abs(x - 1), sign * (x - 1), {x: ends})
    found = oco.refute_identity(abs(x - 1), sign * (1 - x), {x: ends}).worst_instance
    low, high = sp.Tuple(*ends).subs(rho, found.get("rho", 0))
    assert low < found["x"] < high


def test_a_symbol_can_be_named_as_in_check():
    assert oco.closed_form(GEOMETRIC, {"rho": (0, 1)}) == 1 / (1 - rho)
    assert not oco.check_identity(1 / (1 - rho), GEOMETRIC, {"rho": (0, 1)}).refuted


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("x + 1", x), "lhs"),
        ((x, None), "rhs"),
        ((x <= 1, x), "lhs"),
        ((sp.eye(2), x), "lhs"),
        ((x, sp.Symbol("x")), "two symbols are named x"),
        ((x, x, {sp.Symbol("x"): (0, 1)}), "two symbols are named x"),
        ((x, x, [(0, 1)]), "over must map"),
        ((x, x, {"y": (0, 1)}), "over names 'y'"),
        *(
            ((x**2, x, {x: ends}), r"over\[x\]")
            for ends in [(1, 1), (1, 0), 1, (0, 1, 2), (0, None), (0, float("nan"))]
        ),
    ],
)
@pytest.mark.parametrize("function", [oco.check_identity, oco.refute_identity])
def test_bad_input(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


y, p = sp.symbols("y p", positive=True)
n, i = sp.Symbol("n", integer=True, positive=True), sp.Symbol("i", integer=True)
oo, Sum, Integral = sp.oo, sp.Sum, sp.Integral
JUST_OVER_ONE = 1 + sp.Rational(1, 10**9)

FALSE = [
    (Sum((-1) ** i * i * sp.binomial(m, i), (i, 0, m)), 0, None),
    (Sum((-1) ** i * i**2 * sp.binomial(m, i), (i, 0, m)), 0, None),
    (Sum((-1) ** i * sp.binomial(m - 1, i), (i, 0, m - 1)), 0, None),
    (Sum(i, (i, 3, m)), m * (m + 1) / 2 - 3, None),
    (Sum(1, (i, n, m)), m - n + 1, None),
    (Sum(1, (i, 500, m)), m - 499, None),
    (Sum(1, (i, 5, 2)), -2, None),
    (Sum(Sum(1, (i, 3, k)), (k, 1, m)), m * (m + 1) / 2 - 2 * m, None),
    (sp.Product(2, (i, 3, m)), 2 ** (m - 2), None),
    (Sum(1, (i, 1, m / 2)), m / 2, None),
    (Sum(1, (i, 1, p)), p, None),
    (Sum(p**i, (i, 0, oo)), 1 / (1 - p), {"p": (0, JUST_OVER_ONE)}),
    (Sum(p**i, (i, 0, oo)), 1 / (1 - p), {"p": (0, 1.000000001)}),
    (Sum(p**i - p ** (i + 1), (i, 0, oo)), 1, {"p": (0, 2)}),
    (Sum(k**-p, (k, 1, oo)), sp.zeta(p), {"p": (0.5, 2)}),
    (Integral(y**-p, (y, 0, 1)), 1 / (1 - p), {"p": (1, 2)}),
    (Integral(y**-p, (y, 0, 1)), 1 / (1 - p), {"p": (0, JUST_OVER_ONE)}),
    (Integral(y**-p, (y, 1, oo)), 1 / (p - 1), {"p": (0.999, 3)}),
    (Integral(1 / (y - p) ** 2, (y, 0, 1)), -1 / (1 - p) - 1 / p, {"p": (0, 1)}),
    (Integral(1 / (y - p) ** 2, (y, 0, 1)), -1 / (1 - p) - 1 / p, {"p": (0.999, 9)}),
    (Integral(1 / sp.cos(y) ** 2, (y, 0, p)), sp.tan(p), {"p": (0, 1.6)}),
    (Integral(sp.exp(-x * y), (y, 0, oo)), 1 / x, {"x": (-0.001, 1)}),
    (sp.sqrt(p**2), p, {"p": (-1, 1)}),
    (sp.sqrt(p**2), p, {p: (x, 1)}),
    (sp.Limit((x - 7) * m / (1 + (x - 7) * m), m, oo), 1, None),
    (sp.Limit((3 * x + 1000) * m / (1 + (3 * x + 1000) * m), m, oo), 1, None),
    (sp.Limit((p - sp.pi) * m / (1 + (p - sp.pi) * m), m, oo), 1, None),
    (sp.Limit((i - 500) * m / (1 + (i - 500) * m), m, oo), 1, None),
    (Sum(1 / (i * (i + 1)), (i, -3, m)), -sp.Rational(1, 3) - 1 / (m + 1), None),
    (Sum(1 / ((i - 40) * (i - 41)), (i, 1, oo)), -sp.Rational(1, 40), None),
    (Sum((p * rho) ** i, (i, 0, oo)), 1 / (1 - p * rho), {p: (0, 1), rho: (0, 1.01)}),
    (Sum(sp.exp(-i * x), (i, 0, oo)), 1 / (1 - sp.exp(-x)), {x: (-0.001, 1)}),
    (sp.Limit(p**m, m, oo), 0, {p: (0, 1.01)}),
    (Sum(p**i, (i, 0, oo)), 1 / (1 - p), {p: sp.Interval.Lopen(0, 1)}),
]
TRUE = [
    (Sum(1, (i, 3, m)), sp.Max(m - 2, 0), None),
    (Sum(i, (i, 3, m)), m * (m + 1) / 2 - 3, {m: (1, oo)}),
    (Sum(1, (i, 5, 2)), 0, None),
    (Sum(i, (i, 1, sp.Symbol("N"))), sp.Symbol("N") * (sp.Symbol("N") + 1) / 2, None),
    (Sum(1, (i, k, m), (k, 1, m)), m * (m + 1) / 2, None),
    (Sum(sp.binomial(m, i), (i, 0, m)), 2**m, None),
    (sp.Product(i, (i, 1, m)), sp.factorial(m), None),
    (Sum(x**i, (i, 0, oo)), 1 / (1 - x), {x: (-1, 1)}),
    (Sum(x**i / sp.factorial(i), (i, 0, oo)), sp.exp(x), None),
    (Sum(k**-2, (k, 1, oo)), sp.pi**2 / 6, None),
    (Sum(k**-p, (k, 1, oo)), sp.zeta(p), {p: (1, 3)}),
    (Sum((-1) ** k / k, (k, 1, oo)), -sp.log(2), None),
    (Sum(1 / k - 1 / (k + 1), (k, 1, oo)), 1, None),
    (Integral(y**-p, (y, 0, 1)), 1 / (1 - p), {p: (0, 1)}),
    (Integral(y**-p, (y, 1, oo)), 1 / (p - 1), {p: (1, oo)}),
    (Integral(y**p, (y, 0, m)), m ** (p + 1) / (p + 1), None),
    (Integral(1 / (y - p) ** 2, (y, 0, 1)), -1 / (1 - p) - 1 / p, {p: (1, 2)}),
    (Integral(y * sp.exp(-p * y), (y, 0, oo)), p**-2, None),
    (Integral(sp.exp(-(x**2)), (x, -oo, oo)), sp.sqrt(sp.pi), None),
    (Integral(sp.log(y), (y, 0, 1)), -1, None),
    (Integral(1 / (1 + x**2), (x, -oo, oo)), sp.pi, None),
    (Integral(1 / sp.sqrt(1 - x**2), (x, -1, 1)), sp.pi, None),
    (Integral(sp.sin(y) / y, (y, 0, oo)), sp.pi / 2, None),
    (sp.Limit((1 + x / m) ** m, m, oo), sp.exp(x), None),
    (sp.Limit(sp.sin(p * x) / x, x, 0), p, None),
    (sp.Limit(p**m, m, oo), 0, {p: sp.Interval.open(0, 1)}),
    (sp.Limit(p**-m, m, oo), 0, {p: (1, 2)}),
    (Sum(sp.exp(-i * p), (i, 0, oo)), 1 / (1 - sp.exp(-p)), None),
    (Sum((p * rho) ** i, (i, 0, oo)), 1 / (1 - p * rho), {p: (0, 1), rho: (0, 1)}),
]


@pytest.mark.parametrize("lhs, rhs, over", FALSE, ids=str)
def test_a_generic_answer_is_no_identity(lhs, rhs, over):
    with pytest.raises((oco.ClaimError, ValueError)):
        oco.check_identity(lhs, rhs, over)


@pytest.mark.parametrize("lhs, rhs, over", TRUE, ids=str)
def test_true_identities_hold_and_their_neighbours_are_refuted(lhs, rhs, over):
    assert not oco.check_identity(lhs, rhs, over).refuted
    assert oco.refute_identity(lhs, rhs + sp.Rational(1, 10**12), over).refuted


def test_a_sum_is_refuted_at_the_small_case_that_sympy_misses():
    report = oco.refute_identity(*FALSE[0])
    assert (report.worst_instance, report.note) == ({"m": 1}, "-1 ≠ 0")


@pytest.mark.parametrize(
    "lhs, rhs, over",
    [
        (sp.log(1 + sp.exp(-y)), sp.log(1 + sp.exp(y)) - y, {y: (100, 200)}),
        (sp.log(1 + sp.exp(-y)), sp.log(1 + sp.exp(y)) - y, {y: (10**4, 10**5)}),
        (sp.cosh(y) ** 2 - sp.sinh(y) ** 2, 1, {y: (500, 900)}),
        (sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1, 0, None),
        TRUE[0],
    ],
    ids=str,
)
def test_a_true_identity_is_never_refuted(lhs, rhs, over):
    with pytest.raises(oco.ClaimError, match="no values"):
        oco.refute_identity(lhs, rhs, over)


@pytest.mark.parametrize(
    "expression, over, value",
    [
        (Sum(k / ((k + 2) * (k + 4) * (k + 8)), (k, 1, oo)), None, sp.Rational(4, 35)),
        (sp.Limit(m * p**m, m, oo), {p: (0, 1)}, 0),
    ],
)
def test_where_sympy_goes_astray_the_answer_is_right_or_refused(expression, over, value):
    try:
        assert oco.closed_form(expression, over) == value
    except oco.ClaimError as error:
        assert "sympy" in str(error)


def test_a_closed_form_may_hold_floats():
    assert float(oco.closed_form(Sum(0.7**i, (i, 0, m))).subs(m, 2)) == pytest.approx(2.19)


@pytest.mark.parametrize(
    "lhs, rhs",
    [
        (x * sp.Min(1, 1 / abs(x)), x),
        (sp.Max(sp.sqrt(x), 1), x),
        (sp.Mod(n, i), n),
        (sp.Piecewise((1, 1 / x > 1), (0, True)), 0),
        (sp.Heaviside(1 / x), 1),
    ],
    ids=str,
)
def test_a_point_where_a_part_is_undefined_is_passed_over(lhs, rhs):
    found = oco.refute_identity(lhs, rhs).worst_instance
    difference = (lhs - rhs).subs({symbol: found[symbol.name] for symbol in lhs.free_symbols})
    assert difference.is_nonzero


@pytest.mark.parametrize(
    "lhs, rhs, over",
    [
        (Integral(sp.exp(-((x - 50) ** 2) / 2), (x, -oo, oo)), sp.sqrt(2 * sp.pi), None),
        (Integral(sp.exp(-(10**4) * (x - 1000) ** 2), (x, -oo, oo)), sp.sqrt(sp.pi) / 100, None),
        (Integral(1 / (1 + (x - 10**4) ** 2), (x, -oo, oo)), sp.pi, None),
        (Sum(500**i / sp.factorial(i), (i, 0, oo)), sp.exp(500), None),
        (Sum(i, (i, 1, 2001)), sum(range(2002)), None),
        (Sum((-1) ** i * i, (i, 1, 10001)), -5001, None),
        (Sum(i**2, (i, 1, 10**9)), 10**9 * (10**9 + 1) * (2 * 10**9 + 1) // 6, None),
        (Sum(i, (i, 1, m)), m * (m + 1) / 2, {m: (10**4, oo)}),
        (Sum(i**3 * x**i, (i, 0, oo)), x * (1 + 4 * x + x**2) / (1 - x) ** 4, {x: (-1, 1)}),
        (3**x * (x - 10**9), 3**x * x - 10**9 * 3**x, None),
        (sp.Limit(m * p**m, m, oo), 0, {p: (0, 1)}),
        (1 / (1 + 1 / x) ** 2 + 1, 1 + x**2 / (1 + x) ** 2, None),
        (p * sp.Max(1, 1 / p), sp.Max(1, p), None),
    ],
    ids=str,
)
def test_identities_hold_at_any_scale(lhs, rhs, over):
    assert not oco.check_identity(lhs, rhs, over).refuted


@pytest.mark.parametrize(
    "operation, wrong",
    [
        (
            Integral(sp.exp(-((x - 50) ** 2)), (x, -oo, oo)),
            sp.sqrt(sp.pi) * sp.Rational(1001, 1000),
        ),
        (Sum(i, (i, 1, 2001)), sp.S(sum(range(2001)))),
        (Sum(2**-i, (i, 200, oo)), sp.S.Half**200),
    ],
    ids=str,
)
def test_the_second_route_confirms_no_wrong_value(operation, wrong):
    assert unconfirmed_point(operation, wrong, {}) is not None


def test_a_power_series_of_high_degree_is_summed():
    total = oco.closed_form(Sum(i**8 * p**i, (i, 2, oo)), {p: (0, 1)})
    assert float(total.subs(p, 0.5)) == pytest.approx(sum(j**8 / 2**j for j in range(2, 200)))


def test_a_decimal_in_a_closed_form_is_exact_and_a_rounded_number_stays_a_float():
    assert oco.closed_form(sp.Limit((x**2 - 0.01) / (x - 0.1), x, 0.1)) == sp.Rational(1, 5)
    total = oco.closed_form(Sum((2**-0.5) ** i, (i, 0, oo)))
    assert total.is_Float and float(total) == pytest.approx(2 + 2**0.5)


def test_a_convergent_series_that_sympy_cannot_sum_is_not_called_divergent():
    with pytest.raises(CannotTell, match="no closed form") as caught:
        oco.closed_form(Sum(sp.factorial(2 * i) / sp.factorial(2 * i + 2), (i, 1, oo)))
    assert not any(word in str(caught.value) for word in ("converge", "infinite"))


def test_a_failure_inside_sympy_is_reported_with_its_cause():
    with pytest.raises(CannotTell, match="limit does not exist"):
        oco.closed_form(sp.Limit(abs(x) / x, x, 0, "+-"))


def test_sympy_is_stopped_in_any_thread_and_leaves_nothing_behind():
    threads, precision = threading.active_count(), mpmath.mp.prec
    with ThreadPoolExecutor(1) as pool, pytest.raises(CannotTell, match="not finished after 0.2 s"):
        pool.submit(oco.closed_form, Sum(1 / i, (i, 1, 10**7)), timeout=0.2).result()
    assert (threading.active_count(), mpmath.mp.prec) == (threads, precision)
