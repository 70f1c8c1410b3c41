"""`control.identify`, and the controller of its model."""

import pickle

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from benchmarks.control_plants import heater, lag
from benchmarks.records import (
    impulse_response,
    random_plant,
    record,
    response_error,
)
from ocolib import control, plots

ROOMS = control.Plant([[0.8, 0.1], [0.1, 0.7]], [[0.3, 0], [0, 0.2]])
U, Y = record(ROOMS, 0, rows=300)
TABLE = pd.DataFrame(np.hstack([U, Y]), columns=["fan", "stove", "hall", "$attic_$"])
MODEL = control.identify(TABLE.iloc[:, :2], TABLE.iloc[:, 2:])
NOISE = np.random.default_rng(0).normal(size=(300, 2))


def error(model, plant):
    return response_error(impulse_response(model.plant, 60), plant)


def run(controller, plant, reference, rounds=400, load=0.0, y_unit=1.0, u_unit=1.0):
    """The outputs and inputs on a plant with the offsets of `record`."""
    s, outputs, inputs = np.zeros(plant.state_dim), [], []
    aim = None if reference is None else y_unit * np.array(reference)
    for _ in range(rounds):
        outputs.append(plant.C @ s + 20)
        inputs.append(controller.act(y_unit * outputs[-1], reference=aim) / u_unit)
        s = plant.F @ s + plant.G @ (inputs[-1] - 3 + load)
    return np.array(outputs), np.array(inputs)


@pytest.mark.parametrize("feedback", [False, True])
@pytest.mark.parametrize("order, inputs, outputs", [(1, 1, 2), (2, 2, 1), (3, 1, 1), (4, 2, 2)])
def test_it_finds_the_order_and_the_response(order, inputs, outputs, feedback):
    plant = random_plant(order, 0, inputs, outputs)
    model = control.identify(*record(plant, 0, feedback=feedback))
    assert model.plant.state_dim == order
    assert error(model, plant) < 0.1


@pytest.mark.parametrize("delay", [1, 4, 15, 40])
def test_a_dead_time_is_found(delay):
    model = control.identify(*record(plant := lag(0.9, 2, delay), 0))
    assert model.plant.state_dim == delay + 1
    assert error(model, plant) < 0.05


def test_each_input_has_its_own_dead_time():
    u = np.random.default_rng(0).normal(size=(600, 2))
    y = sum(lfilter([0] * late + [1], [1, -0.8], x) for late, x in zip((4, 21), u.T))
    response = impulse_response(control.identify(u, y).plant)[:, 0]
    assert (abs(response) > 1e-6).argmax(axis=0).tolist() == [3, 20]
    assert response[[4, 21], [0, 1]] == pytest.approx(0.8)


def test_a_slow_plant_under_loud_noise_is_not_refused():
    rng = np.random.default_rng(0)
    for _ in range(4):
        u = np.repeat(rng.uniform(-2, 2, 10), 100)
        y = lfilter([0, 0.02], [1, -0.98], u) + 0.2 * rng.normal(size=1000)
        gain = impulse_response(control.identify(u, y).plant, 400).sum()
        assert gain == pytest.approx(1, abs=0.15)


def test_a_record_without_noise_gives_the_plant_and_its_offsets():
    u, y = record(plant := heater(), 0, rows=300, noise=0)
    model = control.identify(u[40:], y[40:])  # it does not begin at rest
    assert (model.plant.state_dim, model.fit.item()) == (2, pytest.approx(1, abs=1e-6))
    gain = impulse_response(plant, 800).sum()
    assert model.output_offset - 20 == pytest.approx(gain * (model.input_offset - 3), abs=1e-6)


@pytest.mark.parametrize("order", [1, 3, 6])
def test_a_given_order_is_kept(order):
    assert control.identify(*record(lag(0.9, 2, 4), 0, rows=400), order).plant.state_dim == order


def test_the_last_quarter_only_scores():
    other = control.identify(U, np.vstack([Y[:225], Y[225:] + NOISE[225:]]))
    assert pytest.approx(MODEL.plant.F, abs=1e-9) == other.plant.F
    assert (other.fit < MODEL.fit - 0.3).all()


def test_the_fit_is_that_of_the_returned_model():
    plant, u, y = MODEL.plant, U - MODEL.input_offset, Y - MODEL.output_offset
    s, errors = np.zeros(plant.state_dim), []
    for t in range(280):
        ahead = s = s + MODEL.observer @ (y[t] - plant.C @ s)
        for k in range(20):
            ahead = plant.F @ ahead + plant.G @ u[t + k]
        errors.append(y[t + 20] - plant.C @ ahead)
        s = plant.F @ s + plant.G @ u[t]
    rms = np.sqrt(np.mean(np.square(errors[-75:]), axis=0))
    assert MODEL.fit == pytest.approx(1 - rms / Y[225:].std(axis=0))


def test_lists_integers_and_times_give_the_same_model():
    timed = TABLE.set_index(pd.date_range("2020-01-01", periods=300, freq="5s", tz="UTC"))
    for given in ((U.astype(int).tolist(), Y.tolist()), (timed.iloc[:, :2], timed.iloc[:, 2:])):
        assert control.identify(*given).predictions == pytest.approx(MODEL.predictions)


def gapped(table):
    return table[["fan", "stove"]], table["hall"]


def pure_feedback(decimals):
    y = lfilter([1], [1, -0.4], NOISE[:, 0])
    return np.round(-0.5 * y, decimals), y


@pytest.mark.parametrize(
    "given, cause",
    [
        ((U[:50], Y[:50]), "too short.*80 rows"),
        ((U, Y, None, 200), "too short.*400 rows"),
        ((U, Y[1:]), "a row for every round"),
        ((U, Y, 0), "order must be at least 1"),
        ((U, Y, 90), "no model of order 90"),
        ((U, np.where(np.c_[:300] == 7, np.nan, Y)), "outputs has a gap in row 7"),
        (([None, *U[1:, 0]], Y), "inputs has a gap in row 0"),
        (gapped(TABLE.convert_dtypes().mask(TABLE.index.to_series() == 9, axis=0)), "row 9"),
        (gapped(TABLE.drop([100, 101])), "from 99 to 102"),
        (gapped(TABLE.set_index(pd.to_timedelta(TABLE.index, "s")).drop("9s")), "gap"),
        (gapped(TABLE[::-1]), "oldest row first"),
        (gapped(TABLE.assign(stove=0.1)), "stove is constant"),
        (gapped(TABLE.assign(stove=2 * TABLE.fan)), "fan follows from"),
        (gapped(TABLE.assign(stove=TABLE.index)), "stove follows from"),
        ((U, NOISE), "say nothing"),
        ((U, NOISE.cumsum(axis=0)), "say nothing"),
        (pure_feedback(12), "pure feedback"),
        (pure_feedback(2), "say nothing"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        control.identify(*given)


def test_a_model_no_better_than_the_mean_gives_no_controller():
    rewired = np.vstack([Y[:225], Y[225:] * [1, -1] + [0, 40]])
    with pytest.raises(ValueError, match="output 1 hardly better than its mean"):
        control.identify(U, rewired).controller()


def test_it_holds_a_reference_within_limits_under_a_load():
    outputs, inputs = run(MODEL.controller(input_limits=(0.1, 5.3)), ROOMS, [23, 21], load=-0.2)
    assert outputs[-1] == pytest.approx([23, 21], abs=0.01)
    assert inputs.min() >= 0.1 and inputs.max() == 5.3


def test_a_reference_beyond_the_limits_is_refused_in_the_records_units():
    controller = MODEL.controller(input_limits=(0.1, 5.3), offset_free=False)
    with pytest.raises(ValueError, match=r"reference \[40. 21.\] is unreachable") as refusal:
        controller.act([20, 20], reference=[40, 21])
    quoted = str(refusal.value).split("[")[2].split("]")[0].split()
    holding = 3 + np.linalg.solve(ROOMS.G, (np.eye(2) - ROOMS.F) @ [20, 1])
    assert np.array(quoted, float) == pytest.approx(holding, rel=0.1)


@pytest.mark.parametrize("plant", [lag(0.9, 2, 12), control.Plant(1.1, 0.5)])
def test_it_holds_a_late_plant_and_an_unstable_one(plant):
    model = control.identify(*record(plant, 0, feedback=True, rows=500), horizon=5)
    assert run(model.controller(), plant, 22, load=0.3)[0][-1] == pytest.approx(22, abs=0.01)


def test_a_plant_at_rest_far_from_the_offsets_is_not_kicked():
    controller = control.identify(*record(plant := heater(), 0, rows=400)).controller()
    steady = 20 + 5 * impulse_response(plant, 800).sum()
    assert [controller.act(steady, reference=steady).item() for _ in range(3)] == pytest.approx(
        [8] * 3, abs=0.5
    )


def test_units_do_not_matter():
    u_unit, y_unit = np.array([1e4, 1e-3]), np.array([1e-5, 1e3])
    scaled = control.identify(U * u_unit, Y * y_unit).controller()
    theirs = run(scaled, ROOMS, [22, 21], 60, y_unit=y_unit, u_unit=u_unit)[1]
    assert theirs == pytest.approx(run(MODEL.controller(), ROOMS, [22, 21], 60)[1], rel=1e-5)


def test_one_input_comes_as_near_as_it_can_to_two_references():
    plant = control.Plant(0.8, 0.2, [[1], [1]])
    controller = control.identify(*record(plant, 0, rows=300)).controller()
    assert run(controller, plant, [21, 23])[0][-1] == pytest.approx([22, 22], abs=0.05)


@pytest.mark.parametrize(
    "cost",
    [
        control.QuadraticCost(np.diag([4, 0]), 0),
        control.ConvexCost(lambda y, u: 4 * cp.square(y[0])),
        control.FunctionCost(lambda y, u: (4 * y[0] ** 2, ([8 * y[0], 0], [0, 0]))),
    ],
)
def test_a_cost_is_of_the_outputs_in_their_own_units(cost):
    controller = MODEL.controller()
    controller.act([23, 20], reference=[20, 20])
    assert controller.observe(cost) == pytest.approx(36)


def test_a_target_is_the_usual_reference_and_r_is_in_the_inputs_units():
    controller = MODEL.controller(control.QuadraticCost(R=0.1, target=[22, 21]))
    assert run(controller, ROOMS, None)[0][-1] == pytest.approx([22, 21], abs=0.01)
    controller = control.identify(100 * U, Y).controller()
    u = controller.act([20, 20], reference=[22, 21])
    holding = 100 * (3 + np.linalg.solve(ROOMS.G, (np.eye(2) - ROOMS.F) @ [2, 1]))
    paid = controller.observe(control.QuadraticCost(0, 1))
    assert paid == pytest.approx(np.sum((u - holding) ** 2), rel=0.05)


def test_labels_lost_measurements_and_pickles():
    controller = MODEL.controller()
    twin = pickle.loads(pickle.dumps(controller))
    with pytest.raises(ValueError, match="outputs must be a vector of length 2"):
        controller.act([1, 2, 3])
    u = controller.act(pd.Series({"$attic_$": 25, "hall": 19}))
    assert u.tolist() == twin.act([19, 25]).tolist()
    assert controller.act(None, applied=u) == pytest.approx(twin.act(None))


def test_the_picture_shows_the_record_and_the_prediction():
    figure = plots.prediction(MODEL)
    figure.draw_without_rendering()  # a name is text, even if it looks like broken TeX
    seen, predicted = (line.get_ydata() for line in figure.axes[1].lines)
    assert np.array_equal(seen, Y[:, 1]) and np.array_equal(predicted, MODEL.predictions[:, 1])
    plt.close(figure)
