"""The bracket holds the regret, or the losses are refused with the cause."""

import math
from functools import partial

import cvxpy as cp
import numpy as np
import pytest

import ocolib as oco
from ocolib._clarabel import run_clarabel, solve
from ocolib.solvers import level_method

ONE = oco.FiniteMemory(1)


def bracket(domain, *functions):
    losses = [oco.FunctionLoss(lambda h, f=f: f(h[0])) for f in functions]
    return oco.play(oco.LinearisedFTRL(ONE, domain, 1e-3), losses).regret_bracket


def square(x):
    return (x - 0.5) @ (x - 0.5), 2 * (x - 0.5)


FALSE = {
    "saddle": lambda x: (
        (x[0] * x[1] - 1) ** 2,
        2 * (x[0] * x[1] - 1) * np.r_[x[1], x[0], 0 * x[2:]],
    ),
    "cubic": lambda x: ((x**3).sum(), 3 * x**2),
    "waves": lambda x: (x @ x / 50 - np.cos(4 * x).sum(), x / 25 + 4 * np.sin(4 * x)),
    "capped": lambda x: (min(x @ x, 1.0), 2 * x * (x @ x < 1)),
    "entry left out": lambda x: (square(x)[0], np.append(square(x)[1][:-1], 0)),
    "half": lambda x: (square(x)[0], square(x)[1] / 2),
    "a tenth more": lambda x: (square(x)[0], 1.1 * square(x)[1]),
    "term left out": lambda x: (x @ x + x[0] / 10, 2 * x),
}


@pytest.mark.parametrize("name", FALSE)
@pytest.mark.parametrize(
    ("dim", "unit", "constant"), [(2, 1, 0), (8, 1e-6, 0), (2, 1e6, 0), (2, 1, 1e3)]
)
def test_a_false_function_gets_no_bracket(name, dim, unit, constant):
    def scaled(x):
        value, gradient = FALSE[name](x / unit)
        return value + constant, gradient / unit

    for domain in oco.Ball(dim, 2 * unit), oco.Box([-2 * unit] * dim, 2 * unit):
        with pytest.raises(ValueError, match="must be convex"):
            bracket(domain, scaled)


def single_precision(z, x):
    residual = np.float32(z) @ np.float32(x) - np.float32(1)
    return float(residual**2), 2 * residual * np.float32(z)


TRUE = {
    "single precision": single_precision,
    "naive logistic": lambda z, x: (np.log(1 + np.exp(-z @ x)), -z / (1 + np.exp(z @ x))),
    "exact fit": lambda z, x: ((z @ (x - 0.25)) ** 2, 2 * (z @ (x - 0.25)) * z),
    "hinge": lambda z, x: (max(0, 1 - z @ x), -z * (z @ x < 1)),
    "offset": lambda z, x: (1e9 + z @ x, z),
    "steep": lambda z, x: (math.exp(20 * z @ x), 20 * z * math.exp(20 * z @ x)),
    "barrier": lambda z, x: (-math.log(1 + z @ x), -z / (1 + z @ x)),
}


@pytest.mark.parametrize("name", TRUE)
@pytest.mark.parametrize(
    "domain", [oco.Ball(4, 30), oco.Box([-1] * 4, 1), oco.Simplex(4)], ids=repr
)
def test_rounding_is_not_taken_for_a_false_function(name, domain):
    rows = np.random.default_rng(0).uniform(-0.3, 1, size=(1 if name == "steep" else 6, 4))
    low, high = bracket(domain, *(partial(TRUE[name], z) for z in rows))
    assert low <= high < math.inf


def test_losses_that_cancel_are_convex():
    functions = [lambda x, c=c: (c * x[0], [c]) for c in (0.1, 0.2, -0.3)]
    assert bracket(oco.Ball(1), *functions) == pytest.approx((7e-5, 7e-5))


def test_a_bug_in_a_function_is_not_taken_for_the_edge_of_its_domain():
    def buggy(x):
        if x[0] > 0.25:
            np.ones(2) @ np.ones(3)
        return square(x)

    with pytest.raises(ValueError, match="failed on shape.*matmul"):
        bracket(oco.Ball(1), buggy)


def test_many_kinks_in_many_dimensions_take_few_solves(monkeypatch):
    rng, solves = np.random.default_rng(0), []
    rows, targets = rng.normal(size=(90, 30)), rng.normal(size=90)
    monkeypatch.setattr(level_method, "run_clarabel", lambda p: solves.append(run_clarabel(p)))
    losses = [
        oco.FunctionLoss(lambda h, z=z, y=y: (abs(z @ h[0] - y), np.sign(z @ h[0] - y) * z))
        for z, y in zip(rows, targets)
    ]
    losses.append(oco.QuadraticLoss.least_squares(rows[0], 9))
    run = oco.play(oco.LinearisedFTRL(ONE, oco.Ball(30, 5)), losses)
    x = cp.Variable(30)
    total = cp.norm1(rows @ x - targets) + (rows[0] @ x - 9) ** 2
    least = solve(cp.Problem(cp.Minimize(total), [cp.norm(x) <= 5]))
    assert run.regret_bracket == pytest.approx([run.losses.sum() - least] * 2, rel=1e-5)
    assert len(solves) < 20


@pytest.mark.parametrize("dim", [5, 40])
@pytest.mark.parametrize("is_simplex", [False, True])
def test_a_saddle_that_curves_down_in_one_direction_gets_no_bracket(dim, is_simplex):
    domain = oco.Simplex(dim) if is_simplex else oco.Ball(dim)
    hessian, start = np.diag(np.linspace(1, 4, dim)), domain.projection(np.zeros(dim))
    hessian[0, 1] = hessian[1, 0] = 1.8

    def saddle(x):
        return (x - start) @ hessian @ (x - start) / 2, hessian @ (x - start)

    with pytest.raises(ValueError, match="must be convex"):
        bracket(domain, saddle)
