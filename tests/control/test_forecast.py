"""With no cost given, following a moving reference is hardly ever worse than standing still."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.control_plants import from_roots, held_out_plants, lag, measuring, resonance
from benchmarks.control_reference import WAVES, arrival, misses, wave, worst
from ocolib.control import GPC, LQR, FTRLController, Plant, QuadraticCost, simulate
from ocolib.control.forecast import continued

BEAM = measuring(held_out_plants()["ball and beam"], 0)
WRONG_WAY = from_roots([1.2], [0.8, 0.8], -0.5)
PLANTS = [BEAM, WRONG_WAY, lag(0.5, 1, 8), resonance(10)]


@pytest.mark.parametrize("name", WAVES)
@pytest.mark.parametrize("plant", PLANTS)
def test_no_wave_is_missed_by_much_more_than_its_amplitude(plant, name):
    assert worst(plant, name, (2, 6, 10, 22, 40)) < 1.1


@pytest.mark.parametrize("observer", [None, True])
@pytest.mark.parametrize("kind", [GPC, FTRLController])
def test_learning_does_not_spoil_it(kind, observer):
    w = 0.01 * np.random.default_rng(0).normal(size=(150, 1)) * BEAM.G.T
    assert misses(kind(BEAM, observer=observer), wave("sine", 12, 150), w).max() < 1.1


@pytest.mark.parametrize(
    "plant",
    [
        Plant([[1, 1, 0], [0, 1, 0], [0, 0, 1]], np.eye(3)[:, 1:], [1, 0, 0]),  # an unseen drift
        Plant([[0.9, 1], [0, 0.5]], [[0.1, 0], [0, 1]], [1, 0]),  # a spare input
    ],
)
def test_several_inputs_follow_one_output(plant):
    assert worst(plant, "sine", (4, 7)) < 1.1
    assert misses(LQR(plant), wave("sine", 60, 100))[-30:].max() < 0.05


def test_one_output_steps_while_another_swings():
    plant = Plant([[0.9, 0.3], [-0.2, 0.7]], [[1, 0.9], [1, 1]])
    r = np.column_stack([wave("sine", 30, 100), np.arange(100) > 20])
    missed = abs(simulate(LQR(plant), np.zeros((100, 2)), references=r).states[:-1] - r)
    assert missed.max() < 1.1 and missed[-30:].max() < 0.1


@pytest.mark.parametrize("plant", PLANTS)
@pytest.mark.parametrize(("digits", "offset", "most"), [(16, 0, 0.1), (16, 20, 0.1), (2, 0, 0.3)])
def test_a_slow_sine_is_followed_closely(plant, digits, offset, most):
    r = offset + wave("sine", 100, 300).round(digits)
    assert misses(LQR(plant), r)[-100:].max() < most


@pytest.mark.parametrize("plant", PLANTS)
def test_a_step_arrives_two_rounds_after_it_would_with_the_cost_given(plant):
    r = np.repeat([1.0, 3.0], 80)
    cost = LQR(plant).steering.goal(1).cost
    at_once = misses(LQR(plant, QuadraticCost(cost.Q, cost.R)), r)
    waited = misses(LQR(plant), r)
    assert_allclose(waited[2:80], at_once[:78], atol=0.03)
    assert_allclose(waited[82:], at_once[80:-2], atol=0.06)


@pytest.mark.parametrize(
    "r",
    [
        np.minimum(np.arange(100) / 20, 1),
        1 - 0.8 ** np.arange(100),
        1 + 0.003 * np.random.default_rng(0).normal(size=100),
    ],
)
def test_a_set_point_that_is_eased_in_or_noisy_is_reached(r):
    assert arrival(BEAM, r) < 1.5 * arrival(BEAM, np.ones(100))


def test_a_square_wave_that_the_plant_cannot_follow_is_not_chased():
    r = np.tile(np.repeat([1.0, -1.0], 8), 20)
    assert misses(LQR(lag(0.5, 1, 8)), r)[-64:].mean() < 1  # chasing it gives nearly 2


def test_a_new_run_of_references_starts_from_where_the_last_round_aimed():
    controller = LQR(Plant(0.5, 1))
    s = np.zeros(1)
    for reference in [5] * 30 + [None] * 30:
        s = 0.5 * s + controller.act(s, reference=reference)
    assert_allclose(controller.act(s, reference=5), LQR(Plant(0.5, 1)).act(0, reference=5))


@pytest.mark.parametrize("unit", [1e-12, 1e80])
def test_the_size_of_a_reference_does_not_matter(unit):
    r = np.concatenate([wave("triangle", 21, 40), wave("sine", 37, 40)])
    assert_allclose(misses(LQR(BEAM), unit * r) / unit, misses(LQR(BEAM), r), atol=1e-6)


def test_sines_are_continued_and_nothing_that_runs_away_is():
    t = np.arange(60)
    signal = 5 + np.sin(t / 2) + 0.3 * np.cos(1.3 * t) + np.sin(2.2 * t + 1)
    assert_allclose(signal[10] + continued(np.diff(signal[:11]))[:49], signal[11:], atol=1e-6)
    for runaway in (t, t**2, t**3, 1.1**t):
        assert not continued(np.diff(runaway[:11] / 7)).size
