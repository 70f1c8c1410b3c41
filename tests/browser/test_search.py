"""A table of searches with their first results, and what the results show."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from .pages import RAW_MARKUP

FIRST_RESULTS = {
    "statements": {
        "e_control.html#theorem-4-1": ["4.1", "Theorem 4.1", "thm 4.1", "Thm. 4.1", "theorem_4_1"],
        "e_control.html#definition-4-1": ["definition 4.1", "def 4.1", "DAC"],
        "e_control.html#lemma-e-3": ["Lemma E.3", "e.3", "lem E.3"],
        "e_control.html#eq-14": ["Eq. 14", "equation (14)"],
        "b_ftrl.html#lemma-b-1": ["be the leader"],
        "p_sharper_control.html#exercise-p-3": ["Exercise P.3", "ex p.3"],
    },
    "symbols": {
        "setting.html#definition-2-4": ["H_p", "$H_{p}$", "H_1", "H_2", "H2", "H₂"],
        "n_optimal_learner.html#definition-n-1": ["M_2", "M_p"],
        "setting.html#definition-2-1": ["Phi", "Φ", r"\Phi_t", "f tilde"],
        "setting.html#definition-2-3": ["xi", "xi_0"],
        "a_framework.html#theorem-2-1": ["L tilde", "tilde L", r"\tilde{L}", "L̃", "L~"],
        "setting.html#finite-and-discounted": ["ρ", "rho"],
        "setting.html#algorithm-1": [r"\eta"],
        "c_upper_bounds.html#theorem-3-1": ["eta star", "eta^*"],
        "m_adaptive_step.html": ["Delta"],
    },
    "terms": {
        "setting.html#definition-2-2": ["policy regret"],
        "setting.html#definition-2-1": ["idealized loss", "idealised losses"],
        "setting.html#regulariser": ["regularizer", "regulariser"],
        "setting.html#algorithm-1": ["FTRL", "ftrl", "follow the regularized leader", "step size"],
        "n_optimal_learner.html#algorithm-n-1": ["mean step"],
        "primer.html#strong-convexity": ["strongly convex"],
    },
    "topics": {
        "o_changing_world.html#definition-o-1": ["dynamic regret"],
        "m_adaptive_step.html": ["adaptive step size", "adaptive stepsize"],
        "d_lower_bounds.html": ["lower bound", "lower bounds", "chapter D", "Appendix D"],
        "j_worst_case.html": ["worst case", "worst-case"],
        "h_mini_batch.html#algorithm-2": ["batch size"],
    },
    "code": {
        "reference.html#ocolib.regret_bound": ["oco.regret_bound", "regret_bound()"],
        "reference.html#ocolib.batching.regret_bound": ["batching.regret_bound"],
        "reference.html#ocolib.QuadraticLoss": ["oco.QuadraticLoss", "quadraticloss"],
        "reference.html#ocolib.Run": ["oco.Run", "ocolib.Run"],
        "reference.html#ocolib.MeanStep": ["MeanStep"],
        "reference.html#ocolib.FTRL": ["oco.FTRL"],
        "formal.html#coq-Core-Setting-exponent_allowed": ["exponent_allowed"],
    },
}
# Sphinx's own search, without loading the page again for each query.
FIRST = """query => {
    const first = Search._performSearch(...Search._parseQuery(query)).at(-1);
    return first && `${first[0]}.html${first[2]}`.split("/").at(-1);
}"""


def search(visit, query):
    page = visit(f"search.html?q={quote(query)}")
    expect(page.locator("#search-results h2")).to_have_text("Search Results", timeout=60_000)
    return page


@pytest.mark.parametrize("kind", FIRST_RESULTS)
def test_the_first_result_is_what_was_asked_for(visit, kind):
    page = search(visit, "H_2")
    shown = page.locator("#search-results li > a").first
    expect(shown).to_have_attribute("href", "chapters/setting.html#definition-2-4")
    expected = {query: place for place, queries in FIRST_RESULTS[kind].items() for query in queries}
    assert {query: page.evaluate(FIRST, query) for query in expected} == expected


def test_snippets_show_no_tex(visit):
    results = search(visit, "capacity").locator("#search-results")
    expect(results.locator("p.context").nth(5)).to_be_visible(timeout=60_000)
    expect(results.locator("tex-formula:empty")).to_have_count(0, timeout=60_000)
    assert results.locator("mjx-math").count() > 5 and results.locator("mjx-merror").count() == 0
    assert re.findall(RAW_MARKUP, results.inner_text()) == []


def test_a_snippet_keeps_each_formula_whole(visit):
    page, tex = search(visit, "quokka"), r"\tfrac{m^2 (m - 1)^2}{4}"
    formulas = rf"word \({tex}\) " * 80
    html = f'<article class="bd-article">{formulas} quokka &lt;img src=x&gt; {formulas}</article>'
    add = "html => Search.output.append(Search.makeSearchSummary(html, ['quokka'], ''))"
    page.evaluate(add, html)
    snippet = page.locator("p.context")
    expect(snippet).to_contain_text("quokka <img src=x>")
    shown = snippet.locator("tex-formula").evaluate_all(
        "all => all.map(f => f.getAttribute('tex'))"
    )
    assert set(shown) == {tex} and len(shown) < 80
    expect(snippet.locator("mjx-mfrac")).to_have_count(len(shown))


def test_a_query_stays_text_and_punctuation_alone_finds_nothing(visit):
    page = search(visit, "<img src=x> lemma")
    assert page.locator("#search-results img").count() == 0
    assert [page.evaluate(FIRST, query) for query in ("(", "$")] == [None, None]


def test_a_word_that_javascript_objects_inherit_is_searched_like_any_other(visit):
    summary = search(visit, "constructor").locator(".search-summary")
    expect(summary).to_contain_text(re.compile("Search finished|did not match"))
