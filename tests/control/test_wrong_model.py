"""The guard, and the estimate of a steady load."""

import warnings
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.control_plants import delayed, heater, lag
from benchmarks.control_wrong_model import delayed_trials, weathers
from ocolib.control import LQR, FTRLController, FunctionCost, Plant, QuadraticCost, simulate

TANK = Plant([[0.9, 0], [0.1, 0.9]], [0.1, 0], [0, 1])
CART = Plant([[1, 1], [0, 1]], [0, 0.2], [1, 0])


def error_on_a_longer_delay(kind, **options):
    model, true = lag(0.8, 1, 5), lag(0.8, 1, 7)
    cost = QuadraticCost(model.C.T @ model.C, 0.01)
    controller = kind(model, cost, observer=True, **options)
    w = np.outer(0.3 * np.sin(2 * np.pi * np.arange(1200) / 100), true.G)
    noise = np.random.default_rng(0).normal(0, 0.01, len(w))
    run = simulate(controller, w, references=1, noise=noise, plant=true, progress=False)
    return np.sqrt(np.mean((run.states[:, 0] - 1) ** 2))


def test_the_guard_holds_a_plant_that_the_learner_alone_loses_and_says_so_once():
    feedback = error_on_a_longer_delay(LQR)
    assert error_on_a_longer_delay(FTRLController, guard=False) > 100 * feedback
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert error_on_a_longer_delay(FTRLController) < 1.25 * feedback
    assert ["guard" in str(warning.message) for warning in caught] == [True]


@pytest.mark.filterwarnings("ignore:the guard")
@pytest.mark.parametrize("options", [{}, {"tracking": True}, {"linearised": True}])
def test_random_delayed_plants_are_held(options):
    for trial in islice(delayed_trials(400, first_seed=0), 4):
        assert trial.cost(FTRLController, **options) < 10 * trial.cost(LQR)


@pytest.mark.filterwarnings("ignore:the guard")
def test_a_loop_that_rings_for_hundreds_of_rounds_is_not_pumped_up():
    trial = next(islice(delayed_trials(2000, first_seed=10_000), 9, None))
    assert trial.cost(FTRLController) < 20 * trial.cost(LQR)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weather", ["steady", "storm", "slow", "gusts"])
def test_on_a_right_model_the_guard_is_silent_and_keeps_most_of_the_gain(weather):
    w = weathers(TANK)[weather]
    controllers = LQR(TANK), FTRLController(TANK), FTRLController(TANK, guard=False)
    lqr, guarded, free = (simulate(one, w, progress=False).costs.sum() for one in controllers)
    assert lqr - guarded > 0.85 * (lqr - free) > 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("weather", "share"), [("swells", 0.6), ("long swells", 0.8)])
def test_a_swell_that_passes_in_a_pause_is_not_blamed_on_the_learner(weather, share):
    w = weathers(CART)[weather]
    controllers = LQR(CART), FTRLController(CART), FTRLController(CART, guard=False)
    lqr, guarded, free = (simulate(one, w, progress=False).costs.sum() for one in controllers)
    assert controllers[1].guard.alarms > 0
    assert lqr - guarded > share * (lqr - free) > 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [149, 198, 252])
def test_an_alarm_that_white_noise_raises_by_chance_gives_no_warning(seed):
    controller = FTRLController(Plant(0.9, 1))
    simulate(controller, np.random.default_rng(seed).normal(size=300))
    assert controller.guard.alarms == 1


@pytest.mark.filterwarnings("ignore:the guard")
def test_a_slight_learnt_term_is_excused_only_once():
    trial = next(islice(delayed_trials(1500, first_seed=0), 26, None))
    assert trial.cost(FTRLController) < 4 * trial.cost(LQR)


@pytest.mark.filterwarnings("ignore:the guard")
def test_a_loop_that_overshoots_after_each_alarm_cannot_diverge_by_steps():
    trial = next(islice(delayed_trials(2000, first_seed=30_000), 80, None))
    assert trial.cost(FTRLController) < 10 * trial.cost(LQR)


def test_errors_that_keep_their_direction_are_still_a_fault_if_the_learner_causes_them():
    w = np.sin(np.arange(1500) / 12) + np.random.default_rng(0).normal(0, 0.3, 1500)
    model, true, cost = Plant(0.9, 0.1), Plant(0.9, -0.03), QuadraticCost(R=0.1)
    with pytest.warns(RuntimeWarning, match="the guard"):
        guarded = simulate(FTRLController(model, cost), w, plant=true, progress=False)
    assert guarded.costs.mean() < 2 * simulate(LQR(model, cost), w, plant=true).costs.mean()


@pytest.mark.parametrize("cost", [None, FunctionCost(lambda s, u: (s @ s + u @ u, (2 * s, 2 * u)))])
def test_on_a_right_model_a_pause_changes_what_is_played_and_not_what_is_learnt(cost):
    w = weathers(CART, 60)["steady"]
    guarded, free = (FTRLController(CART, cost, guard=on) for on in (True, False))
    inputs, _ = (simulate(one, w).inputs for one in (guarded, free))
    assert_allclose(inputs[:23], simulate(LQR(CART), w).inputs[:23], atol=1e-9)
    assert_allclose(guarded.M, free.M, atol=1e-7)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observer", [None, True])
@pytest.mark.parametrize(("plant", "gain"), [(TANK, 0.5), (CART, 1.5), (heater(), 1.5)])
def test_a_reference_is_reached_under_a_load_and_a_wrong_gain(plant, gain, observer):
    true, load = Plant(plant.F, gain * plant.G, plant.C), np.tile([0.1, -0.3], (800, 1))
    controllers = (
        FTRLController(plant, observer=observer),
        LQR(plant, observer=observer, offset_free=True),
        LQR(plant, observer=observer),
    )
    ends = [simulate(one, load, references=20, plant=true, progress=False) for one in controllers]
    errors = [abs(plant.C @ run.states[-1] - 20).item() for run in ends]
    assert max(errors[:2]) < 0.02 < errors[2]


def test_a_reference_is_reached_behind_a_delay():
    true = delayed(TANK, 2, 1, TANK.C)
    run = simulate(FTRLController(TANK, observer=True), np.ones((600, 4)), references=5, plant=true)
    assert run.states[-1, 1] == pytest.approx(5, abs=1e-3)


@pytest.mark.parametrize(("load", "end"), [(0, 10), (1.5, 20)])
def test_a_reference_beyond_the_limits_saturates_unless_a_load_brings_it_in_reach(load, end):
    controller = FTRLController(Plant(0.9, 0.1), input_limits=(0, 10))
    with pytest.warns(RuntimeWarning, match="outside input_limits") as caught:
        run = simulate(controller, np.full(600, load), references=20)
    assert len(caught) == 1
    assert run.states[-1].item() == pytest.approx(end, rel=1e-3)


def test_an_unstable_plant_stops_short_of_a_reference_that_it_could_not_hold():
    noise = np.random.default_rng(0).normal(0, 0.02, 400)
    with pytest.warns(RuntimeWarning, match="outside input_limits"):
        run = simulate(FTRLController(Plant(1.2, 1), input_limits=(-2, 2)), noise, references=30)
    assert 7 < run.states[-100:].min() < run.states.max() < 10  # |u| ≤ 2 holds at most 10


def test_a_long_saturation_winds_nothing_up():
    references = np.repeat([50, 5], [400, 100])
    with pytest.warns(RuntimeWarning):
        controller = FTRLController(Plant(0.9, 0.1), input_limits=(0, 10))
        run = simulate(controller, np.zeros(500), references=references)
    assert abs(run.states[430:] - 5).max() < 0.25
