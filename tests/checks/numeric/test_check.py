import ast
import math
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

import ocolib as oco

from ..claims import failure


def tried(over, **options):
    """The instances that a check of a true claim visits, in order."""
    seen = []

    def sides(**instance):
        seen.append(instance)
        return 0, 1

    assert oco.check(sides, over, **options).instances == len(seen)
    return seen


# Which instances are tried


def test_every_corner_is_tried_exactly():
    over = {"a": (0.1, 0.7), "b": oco.Interval(1e-3, 30, log=True), "n": range(5, 10**6)}
    seen = {tuple(i.values()) for i in tried(over, trials=2, search=0)}
    assert seen >= set(product((0.1, 0.7), (1e-3, 30), (5, 10**6 - 1)))


def test_too_many_corners_still_include_all_low_and_all_high():
    seen = tried({f"x{i}": (0, 1) for i in range(30)}, trials=5, search=0)
    assert [set(instance.values()) for instance in seen[:2]] == [{0}, {1}]
    assert len(seen) < 100


def test_an_array_has_constant_and_alternating_corners():
    seen = tried({"v": oco.Interval(-1, 2, shape=(2, 2))}, trials=1, search=0)
    corners = [instance["v"].tolist() for instance in seen[:3]]
    assert corners == [[[-1, -1], [-1, -1]], [[2, 2], [2, 2]], [[-1, 2], [-1, 2]]]


def test_small_choice_sets_are_exhausted_once():
    over = {"m": range(40), "p": [1, 2.5, "inf"], "k": np.arange(4)}
    assert [tuple(i.values()) for i in tried(over, trials=1)] == list(product(*over.values()))
    assert oco.check(lambda m, p, k: (m, 40), over).evidence == "exhaustive"


def test_every_choice_is_met_beside_an_interval():
    over = {"n": range(90), "x": (0, 1)}
    assert {i["n"] for i in tried(over, trials=10, search=0)} == set(range(90))


@pytest.mark.parametrize("over", [{"n": range(10**6)}, {"n": (0, 9)}, {"n": lambda rng: 1}])
def test_what_is_not_exhausted_is_called_sampled(over):
    assert oco.check(lambda n: (n, 10**6), over, trials=10).evidence == "sampled"


def test_no_instance_leaves_its_range_even_when_the_search_pushes():
    def sides(x, v, n):
        assert 0.1 <= x <= 0.3 and n in range(3, 90, 7)
        assert v.shape == (2,) and (v >= 1e-3).all() and (v <= 7).all()
        return x + v[0] - v[1] + n, 1000

    over = {"x": (0.1, 0.3), "v": oco.Interval(1e-3, 7, 2, log=True), "n": range(3, 90, 7)}
    assert oco.check(sides, over).worst_ratio == pytest.approx((0.3 + 7 - 1e-3 + 87) / 1000)


def test_a_log_interval_visits_every_order_of_magnitude():
    seen = tried({"x": oco.Interval(1e-6, 1e6, log=True)}, search=0)
    assert {math.floor(math.log10(i["x"])) for i in seen} >= set(range(-6, 6))


def test_known_instances_come_first_and_may_lie_outside_the_ranges():
    assert tried({"x": (0, 1)}, instances=iter([{"x": 5}]), trials=1)[0] == {"x": 5}
    assert failure(lambda x: (x, 2), {"x": (0, 1)}, instances=[{"x": 5}]).instance == {"x": 5}
    assert tried(None, instances=[{"x": 1}, {"x": 2}]) == [{"x": 1}, {"x": 2}]


RANDOM = {"x": (0, 1), "n": range(10**6), "z": lambda rng: rng.normal()}


def test_a_seed_fixes_the_instances_and_leaves_numpy_alone():
    before = np.random.get_state()[1].copy()
    assert tried(RANDOM, trials=10) == tried(RANDOM, trials=10, seed=0)
    assert tried(RANDOM, trials=10) != tried(RANDOM, trials=10, seed=1)
    assert (np.random.get_state()[1] == before).all()


@pytest.mark.parametrize("setting, factor", [("7", 3), ("7:1", 1), ("0:10", 10)])
def test_a_deep_run_changes_the_seed_and_multiplies_the_trials(monkeypatch, setting, factor):
    usual = tried(RANDOM, trials=10, search=0)
    monkeypatch.setenv("OCOLIB_DEEP", setting)
    deep = tried(RANDOM, trials=10, search=0)
    assert len(deep) == 4 + 10 * factor
    assert not {i["z"] for i in deep} & {i["z"] for i in usual}
    assert deep == tried(RANDOM, trials=10, search=0)
    monkeypatch.setenv("OCOLIB_DEEP", "8:1")
    assert tried(RANDOM, trials=10, search=0)[0] != deep[0]


@pytest.mark.parametrize("setting", ["yes", "-1", "7:0", "7:", "1.5"])
def test_a_malformed_deep_setting_is_refused(monkeypatch, setting):
    monkeypatch.setenv("OCOLIB_DEEP", setting)
    with pytest.raises(ValueError, match="OCOLIB_DEEP"):
        tried(RANDOM)


# Judging


@pytest.mark.parametrize("scale", [1e-300, 1e-14, 1, 1e14, 1e300])
def test_rounding_passes_and_a_real_excess_fails_at_any_scale(scale):
    assert oco.check(lambda: ((0.1 + 0.2) * scale, 0.3 * scale)).worst_ratio == pytest.approx(1)
    assert oco.check_equal(lambda: ((0.1 + 0.2) * scale, 0.3 * scale)).worst_error < 1e-15
    for function in (oco.check, oco.check_equal):
        for excess in (2, 1 + 1e-8):
            assert failure(lambda e=excess: (e * scale, scale), None, function).link == 1


def test_twice_a_tiny_number_is_not_at_most_that_number():
    assert "2e-14 > 1e-14" in str(failure(lambda: (2e-14, 1e-14)))


@pytest.mark.parametrize(
    "sides, ratio", [((1, 4), 0.25), ((-4, -1), 0.25), ((0, 0), 0), ((-1, 2), 0)]
)
def test_ratios(sides, ratio):
    assert oco.check(lambda: sides).worst_ratio == ratio


@pytest.mark.parametrize("sides", [(-1, -2), (0, -1), (1e-300, 0), (1e308, -1e308)])
@pytest.mark.filterwarnings("error")
def test_signs_and_extremes(sides):
    assert oco.refute(lambda: sides).refuted and oco.refute_equal(lambda: sides).refuted


def test_allowances_are_shown_and_noise_is_not_tightness():
    report = oco.check(lambda: (2e-14, 1e-14), atol=1e-12, rtol=1e-6)
    assert report.worst_ratio == 0 and "rtol 1e-06, atol 1e-12" in repr(report)
    assert failure(lambda: (2e-12, 1e-14), atol=1e-12).link == 1


@pytest.mark.parametrize("function", [oco.check, oco.check_equal])
@pytest.mark.parametrize("big", [2**70, np.int64(2**40), Fraction(10**20, 3)])
def test_integers_and_fractions_are_compared_exactly(function, big):
    assert str(big + 1) in str(failure(lambda: (big + 1, big), None, function))
    assert not function(lambda: (big, big)).refuted
    assert not function(lambda: (big + 1, big), rtol=1e-6).refuted
    assert not function(lambda: (big + 1, big), atol=1).refuted


def test_choices_from_an_integer_array_do_not_overflow():
    assert oco.check(lambda n: (n, 2**n), {"n": np.arange(80)}).instances == 80


WRAPPING = {
    "sampler": (lambda n: (2**n, 2**62), {"over": {"n": lambda rng: rng.integers(1, 100)}}),
    "instance": (lambda n: (2**n, 2**62), {"instances": [{"n": n} for n in np.arange(70)]}),
    "in a tuple": (lambda p: (p[0] ** 20, 2**63), {"over": {"p": [(np.int64(10), 1)]}}),
    "array": (lambda v: (2**v, 2**62), {"instances": [{"v": np.arange(70)}]}),
    "rows": (lambda v: (v @ v, 200), {"over": {"v": np.array([[10, 11]], "int8")}}),
    "sampled array": (lambda v: (v.prod(), 1e19), {"over": {"v": lambda g: g.integers(9, 12, 30)}}),
}


@pytest.mark.parametrize("name", WRAPPING)
def test_numpy_integers_do_not_wrap(name):
    sides, options = WRAPPING[name]
    left, right = sides(**failure(sides, **options).instance)
    assert np.any(left > right)


def test_wrapping_refutes_nothing_and_indices_stay_integers():
    assert not oco.check(lambda v: (v, 2**v), {"v": lambda rng: rng.integers(1, 99, 3)}).refuted
    assert oco.check(lambda i: (np.arange(5.0)[i], 4), {"i": [np.arange(5)]}).worst_ratio == 1


@pytest.mark.parametrize("rtol", [0, 1e-20, 1e-12, 1e-9])
def test_a_stricter_rtol_is_never_looser(rtol):
    big = np.array([1, 10**18])
    for sides in (10**18 + 1, 10**18), (big + [0, 1], big), ([1, 2**70 + 1], [5, 2**70]):
        assert failure(lambda sides=sides: sides, rtol=rtol).link == 1
    assert failure(lambda: (10**18 + 1, 1e18), rtol=0).link == 1


def test_an_interval_used_for_integers_gets_a_hint():
    with pytest.raises(TypeError) as caught:
        oco.check(lambda n: (sum(range(n)), n**2), {"n": (1, 9)})
    assert "use a range" in caught.value.__notes__[1]


def test_a_sampler_that_cannot_be_replayed_is_refused():
    elsewhere = np.random.default_rng(0)
    for sampler in (lambda rng: elsewhere.normal(size=2), lambda: 0, np.random.randn):
        with pytest.raises(ValueError, match=r"over\['x'\] must take a numpy Generator"):
            oco.check(lambda x: (0, 1), {"x": sampler})


def test_an_equality_fails_in_both_directions():
    assert "1 ≠ 2" in str(failure(lambda: (1, 2), None, oco.check_equal))
    assert "2 ≠ 1" in str(failure(lambda: (2, 1), None, oco.check_equal))


def test_an_inequality_judges_each_entry_on_its_own_scale():
    assert "2e-14 > 1e-14" in str(failure(lambda: ([5, 2e-14], [9, 1e-14])))
    assert oco.check(lambda: ([1, 3], 4)).worst_ratio == 0.75


@pytest.mark.parametrize("large", [1e12, 1e30])
def test_an_equality_judges_each_entry_on_its_own_scale(large):
    def sides(x):
        return [large, large * (x + 0.1 - x - 0.1), x], [large, 0, 2 * x]

    assert failure(sides, {"x": (0, 1)}, oco.check_equal).instance["x"] > 0


@pytest.mark.parametrize("wrap", [lambda row: row, lambda row: [row], list])
def test_a_masked_side_is_refused(wrap):
    row = np.ma.masked_equal([1.0, -999], -999)
    with pytest.raises(ValueError, match="side 1 has masked entries"):
        oco.check(lambda: (wrap(row), 5))
    assert oco.check(lambda: (wrap(row[:1]), 5)).worst_ratio == 0.2


def test_labelled_sides_are_never_paired_out_of_order():
    left, right = pd.Series({"a": 1, "b": 5}), pd.Series({"b": 2, "a": 6})
    for sides in (left, right), (left.to_frame().T, right.to_frame().T):
        with pytest.raises(ValueError, match="labels"):
            oco.check(lambda sides=sides: sides)
    assert "5 > 2" in str(failure(lambda: (left, right.reindex_like(left))))


def test_a_traceback_quotes_no_verdict():
    with pytest.raises(oco.ClaimError) as caught:
        oco.check(lambda: (2, 1))
    assert "\N{CHECK MARK}" not in str(caught.getrepr(style="long"))


def test_a_column_is_never_broadcast_against_a_vector():
    assert oco.check(lambda: (np.array([[1], [5]]), [2, 5])).worst_ratio == 1
    with pytest.raises(ValueError, match="one shape"):
        oco.check(lambda: (np.ones((2, 2)), [2, 5]))


def test_exact_numbers_are_sides_too():
    assert oco.check(lambda: (Fraction(1, 4) * 10**30, 10**30)).worst_ratio == 0.25


@pytest.mark.parametrize("function", [oco.check, oco.check_equal, oco.refute, oco.refute_equal])
@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, [0, math.nan]])
def test_an_undefined_side_neither_passes_nor_refutes(function, bad):
    error = failure(lambda n: (0, bad if n == 2 else 0), {"n": range(5)}, function)
    assert "side 2 is NaN or infinite" in str(error) and error.instance == {"n": 2}


def test_a_chain_names_the_link_that_breaks_although_its_ends_agree():
    error = failure(lambda n: (0, n, 3, 100), {"n": range(9)})
    assert isinstance(error, AssertionError) and (error.link, error.instance) == (2, {"n": 4})
    assert "link 2 of 3 breaks: 4 > 3" in str(error)
    assert failure(lambda: (1, 1, 1, 2), None, oco.check_equal).link == 3


def test_a_chain_reports_each_link_and_its_ends():
    report = oco.check(lambda n: (1, n, 10), {"n": [2, 8]})
    assert (report.link_ratios, report.overall_ratio) == ((0.5, 0.8), 0.1)
    assert (report.worst_ratio, report.worst_instance) == (0.8, {"n": 8})


def test_refute_raises_on_a_true_claim():
    for function in (oco.refute, oco.refute_equal):
        assert "no counterexample" in str(failure(lambda x: (x, x), {"x": (0, 1)}, function))


# Replay


def test_a_failure_replays_even_if_the_sides_change_their_arguments():
    values = []

    def sides(v, z, rows):
        values.append(v.sum() + z.sum() + rows[0][0])
        v[:], z[:], rows[0][0] = 0, 0, 0
        return values[-1], 5

    over = {"v": oco.Interval(0, 1, 2), "z": lambda rng: rng.normal(size=2), "rows": [[[1]]]}
    error = failure(sides, over)
    found = values[-1]
    assert sides(**error.instance)[0] == found > 5
    assert sides(**oco.refute(sides, over).worst_instance)[0] == found
    assert over["rows"] == [[[1]]]


@pytest.mark.parametrize(
    "sides, over",
    [
        (lambda x: (1 + 2e-9 - 1e3 * (x - 0.3141592) ** 2, 1), {"x": (0, 1)}),
        (lambda x: (x, 1 / 3 - 1e-8), {"x": (0, 1 / 3)}),
        (lambda v: (1.001 - np.mean((v - 0.31415) ** 2), 1), {"v": oco.Interval(0, 1, (4, 5))}),
        (lambda v: (v.sum(), 0.999), {"v": lambda rng: rng.dirichlet([1] * 9)}),
    ],
)
def test_a_counterexample_replays_as_printed(sides, over):
    for text in str(failure(sides, over)).split(":")[0], repr(oco.refute(sides, over)):
        name, value = text.split("at ")[-1].split(" = ")
        left, right = sides(**{name: np.array(ast.literal_eval(value))})
        assert left > right


def test_a_sampled_object_is_printed_with_its_seed():
    def ball(rng):
        return oco.Ball(2, rng.uniform(1, 2))

    report = oco.refute(lambda ball: (ball.D, 1.9), {"ball": ball})
    seed = int(re.search(r"default_rng\((\d+)\)", repr(report))[1])
    assert report.worst_sides[0] == ball(np.random.default_rng(seed)).D


def test_a_known_instance_is_not_changed():
    def sides(v):
        v += 1
        return v, 9

    known = {"v": np.zeros(1)}
    assert oco.check(sides, instances=[known]).worst_instance["v"] == known["v"] == 0


@pytest.mark.parametrize("function", [oco.check, oco.refute])
@pytest.mark.parametrize("kind", [ZeroDivisionError, TypeError])
def test_an_error_in_the_sides_comes_through_with_its_instance(function, kind):
    def sides(n):
        raise kind

    with pytest.raises(kind) as caught:
        function(sides, {"n": [3]})
    assert "n = 3" in caught.value.__notes__[0]


# Reports


def test_a_report_is_one_line_with_instances_ratio_and_place():
    report = oco.check(lambda n: (n, 4), {"n": range(4)})
    assert repr(report) == "✓ Holds · exhaustive, 4 instances · worst ratio 0.75 · at n = 3"
    assert all(part in report._repr_html_() for part in repr(report).split(" · "))


def test_close_numbers_are_told_apart():
    report = oco.refute(lambda rho: (1.0000001, 1), {"rho": [0.99999]})
    assert repr(report) == "✗ Refuted · 1.0000001 > 1 · at rho = 0.99999"


@pytest.mark.parametrize("function, left", [(oco.check, 0), (oco.refute, 2)])
def test_html_escapes_the_users_text(function, left):
    page = function(lambda **_: (left, 1), {"<i>": ["<script>a & b</script>"]})._repr_html_()
    assert "<script" not in page and "<i>" not in page
    assert "&lt;i&gt; = " in page and "&lt;script&gt;a &amp; b" in page


def test_a_report_shows_no_address_and_no_long_array():
    over = {"f": [abs], "thing": [object()], "v": oco.Interval(0, 1, (30, 2))}
    report = oco.check(lambda f, thing, v: (0, 1), over, trials=1)
    assert repr(report).endswith("at f = abs, thing = object, v = array(30×2)")


# Bad input


@pytest.mark.parametrize(
    "options, message",
    [
        ({"over": [(0, 1)]}, "over must map"),
        ({"over": {"y": (0, 1)}}, "must name the arguments of sides"),
        ({"over": {"x": (0, 1), "y": [1]}}, "must name the arguments of sides"),
        *(
            ({"over": {"x": bad}}, r"over\['x'\]")
            for bad in [(1, 0), (0, math.inf), (0, math.nan), (1, 2, 3), [], 3, "ab", range(10**20)]
        ),
        ({"instances": {"x": 1}}, "instances must be a list of dicts"),
        ({"instances": None}, "instances must be a list of dicts"),
        ({"trials": 0}, "trials"),
        ({"trials": 2.5}, "trials"),
        ({"trials": 10**9}, "trials"),
        ({"search": -1}, "search"),
        ({"seed": -1}, "seed"),
        ({"rtol": 1}, "rtol"),
        ({"atol": math.inf}, "atol"),
        ({"claim": 3}, "claim"),
        ({"claim": "a", "proof_of": "b"}, "not both"),
        ({"tol": 1}, "unknown option 'tol'"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(options, message):
    with pytest.raises(ValueError, match=message):
        oco.check(lambda x: pytest.fail("evaluated"), **{"over": {"x": (0, 1)}} | options)


@pytest.mark.parametrize(
    "result",
    [True, None, 1.0, (1,), "ab", (True, 1), (None, 1), (1j, 1), ("1", 2), ([], 1), (10**400, 1)]
    + [([[1], [1, 2]], 3), (object(), 1)],
    ids=lambda result: type(result).__name__,
)
def test_malformed_sides_are_no_counterexample(result):
    with pytest.raises(ValueError, match="side"):
        oco.refute(lambda: result)


def test_sides_must_be_a_function_with_a_fixed_number_of_results():
    with pytest.raises(ValueError, match="sides must be a function"):
        oco.check((1, 2))
    with pytest.raises(ValueError, match="same number of sides"):
        oco.check(lambda n: [1] * n, {"n": [2, 3]})


@pytest.mark.parametrize(
    "options, name",
    [({"log": True}, "low"), ({"shape": 0}, "shape"), ({"shape": (10**5, 10**5)}, "shape")],
)
def test_bad_intervals(options, name):
    with pytest.raises(ValueError, match=name):
        oco.Interval(0, 1, **options)
