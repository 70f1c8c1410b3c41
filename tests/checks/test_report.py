import pytest
from bs4 import BeautifulSoup

import ocolib as oco

ARRAYS = {"v": oco.Interval(0, 1, (9, 5))}


def visible(report):
    page = BeautifulSoup(report._repr_html_(), "html.parser")
    return (page.select_one("details:not([open]) > summary") or page).text


def test_a_verdict_shows_what_it_checked_and_folds_the_rest():
    report = oco.check(lambda v: (v.sum(), 45), ARRAYS, trials=3, what="the sum\nis small")
    headline, details = repr(report).splitlines()
    assert visible(report) == headline
    assert headline == f"✓ Holds: the sum is small · sampled, {report.instances:,} instances"
    assert "worst ratio 1" in details and details in report._repr_html_()


def test_a_refutation_shows_its_two_sides():
    report = oco.refute(lambda v: (v.size, 44), ARRAYS, what="few entries")
    assert visible(report) == "✗ Refuted: few entries · 45 > 44"


def test_a_sweep_folds_the_names_of_its_variants():
    report = oco.sweep(lambda n: n, lambda n: n, {"n": [1, 9]}, what="n is n")
    assert "sqrt" in report._repr_html_() and "sqrt" not in visible(report)


def test_a_verdict_with_no_subject_folds_nothing():
    assert "worst ratio 0.5" in visible(oco.check(lambda: (1, 2)))


@pytest.mark.parametrize(
    "sides", [lambda g: (-g, 0), lambda g: (0, g), lambda g: (-g / 2, g / 2), lambda g: (-g, 0, 5)]
)
def test_where_a_ratio_means_nothing_the_verdict_gives_the_margin(sides):
    report = oco.check(lambda n: sides(2 + abs(n - 3)), {"n": range(9)})
    assert repr(report) == "✓ Holds · exhaustive, 9 instances · least margin 2 · at n = 3"
    assert (report.worst_ratio, report.least_margin) == (0, 2)


@pytest.mark.parametrize(
    "function, filing, subject",
    [
        (oco.check, {"claim": "lemma-c-1"}, "Lemma C.1"),
        (oco.check, {"proof_of": "theorem-3-1"}, "a step in the proof of Theorem 3.1"),
        (oco.refute, {"claim": "algorithm-2"}, "a variant of Algorithm 2"),
        (oco.refute, {"claim": "erratum-c-2-capacity"}, "the printed text"),
        (oco.check, {"claim": "my-own-idea"}, "my-own-idea"),
    ],
)
def test_without_what_a_verdict_names_its_statement(function, filing, subject):
    report = function(lambda: (int(function is oco.refute), 0), **filing)
    assert f": {subject} · " in visible(report)


def test_what_is_text():
    what = '<script>alert("$x$")</script> & </summary>'
    report = oco.check(lambda: (0, 1), what=what)
    assert what in visible(report) and "<script" not in report._repr_html_()
    with pytest.raises(ValueError, match="what must be a few words"):
        oco.check(lambda: (0, 1), what=3)


@pytest.mark.parametrize(
    "values, options", [([0.5, 0.9], {}), ([0, 1], {"what": "x is at most 1"})]
)
def test_a_few_values_of_a_real_number_are_not_called_exhaustive(values, options):
    assert "chosen cases" in repr(oco.check(lambda x: (x, 1), {"x": values}, **options))


def test_a_notebook_shows_a_failure_without_the_checkers_source():
    def cell():
        oco.check(lambda: (2, 1), what="two is small")

    with pytest.raises(oco.ClaimError) as caught:
        cell()
    line, message = caught.value._render_traceback_()
    assert line.endswith('oco.check(lambda: (2, 1), what="two is small")')
    assert message.startswith("ClaimError: “two is small” fails at")
