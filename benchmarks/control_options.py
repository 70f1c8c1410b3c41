"""Input limits, references, observers and tracking, on plants that they were not tuned on."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ocolib import control

from .control import report, round_times
from .control_plants import (
    Array,
    T,
    disturbances,
    fast_pole,
    held_out_plants,
    measuring,
    through_the_input,
    unstable_plants,
)

SEEDS = range(10, 15)
simulate = partial(control.simulate, progress=False)


def clipped_cost(controller: control.Controller, w: Array, limit: float) -> float:
    """The mean cost with an actuator that saturates unannounced, or inf if the plant is lost."""
    plant, s, total = controller.plant, np.zeros(len(w[0])), 0.0
    for disturbance in w:
        u = controller.act(s).clip(-limit, limit)
        total += controller.cost.value(s, u)
        s = plant.F @ s + plant.G @ u + disturbance
        if abs(s).max() > 1e4:
            return math.inf
    return total / len(w)


def limits_row(
    plant: control.Plant,
    limit: Callable[[float], float],
    seeds: range,
    cost: control.QuadraticCost | None = None,
) -> str:
    """`limit` is a function of the largest input that LQR would like."""
    ratios = []
    for seed in seeds:
        w = through_the_input(plant, seed)
        most = limit(abs(simulate(control.LQR(plant, cost), w).inputs).max())
        if math.isfinite(lqr := clipped_cost(control.LQR(plant, cost), w, most)):
            told = control.FTRLController(plant, cost, input_limits=(-most, most))
            untold = (control.FTRLController(plant, cost, guard=on) for on in (False, True))
            ratios.append([clipped_cost(one, w, most) / lqr for one in (*untold, told)])
    if not ratios:
        return f"{0:9}"
    _, clipped, costs = columns = np.transpose(ratios)
    held = "".join(f"{number:9}" for number in np.isfinite(columns).sum(axis=1))
    return f"{len(costs):9}{held}{clipped.mean():9.3f}{costs.mean():9.3f}{costs.max():9.3f}"


def step_row(plant: control.Plant) -> str:
    """How many steps of the set point each controller completes, at 2 to 100 times saturation."""
    at_rest, calm = control.LQR(measuring(plant, 0)), np.zeros((1000, plant.state_dim))
    plant, (goal, holding) = at_rest.plant, at_rest.set_point(1)
    peak = abs(simulate(at_rest, calm, references=1).inputs).max()
    arrived = np.zeros(3, int)
    for factor in (2, 5, 20, 100):
        most, s = max(peak / factor, 1.2 * abs(holding).max()), 0 * goal
        for _ in calm:
            s = plant.F @ s + plant.G @ (holding - at_rest.K @ (s - goal)).clip(-most, most)
            s = s.clip(-1e50, 1e50)
        ends = [s] + [
            simulate(kind(plant, input_limits=(-most, most)), calm, references=1).states[-1]
            for kind in (control.LQR, control.FTRLController)
        ]
        arrived += [abs(end[0] - 1) < 0.01 for end in ends]
    return "".join(f"{count:9}" for count in arrived)


def output_costs(plant: control.Plant, kind: str, seed: int, rounds: int = T) -> list[float]:
    """The mean costs of LQG, FTRL and the best DAC. The Kalman gain knows the sensor's noise."""
    w, L = disturbances(kind, plant, seed, rounds), plant.kalman_gain(1, 0.3**2)
    noise = np.random.default_rng([seed, 1]).normal(0, 0.3, (rounds, plant.output_dim))
    lqg = simulate(control.LQR(plant, observer=L), w, noise=noise)
    ftrl = simulate(control.FTRLController(plant, observer=L), w, noise=noise)
    return [float(run.costs.mean()) for run in (lqg, ftrl, ftrl.hindsight)]


def regime_costs(plant: control.Plant, seed: int, half: int = T // 2) -> list[float]:
    """LQR, tracking, the best DAC of each half and plain FTRL, as the period goes from 40 to 12."""
    halves = [disturbances("noisy sine", plant, seed + 100 * p, half, p) for p in (40, 12)]
    policies = control.DACClass(plant)
    best = np.repeat([control.best_dac(policies, w).M for w in halves], half, axis=0)
    controllers = (
        control.LQR(plant),
        control.FTRLController(plant, tracking=True),
        control.DAC(plant, policies.K, best),
        control.FTRLController(plant),
    )
    return [float(simulate(one, np.vstack(halves)).costs.mean()) for one in controllers]


def closed(base: Array, costs: Array, best: Array) -> str:
    """The share closed of the gap, over all seeds and on the worst."""
    gain, gap = base - costs, base - best
    return f"{gain.sum() / gap.sum():9.3f}{(gain / gap).min():9.3f}"


def over(base: Array, costs: Array) -> str:
    return f"{costs.sum() / base.sum():9.3f}{(costs / base).max():9.3f}"


def outputs_row(plant: control.Plant) -> str:
    sine, noise = (
        np.transpose([output_costs(plant, kind, seed) for seed in SEEDS[:3]])
        for kind in ("noisy sine", "Gaussian")
    )
    return closed(*sine) + over(*noise[:2])


def tracking_row(plant: control.Plant) -> str:
    lqr, tracking, best, plain = np.transpose([regime_costs(plant, seed) for seed in SEEDS])
    noises = [disturbances("Gaussian", plant, seed) for seed in SEEDS]
    makers = partial(control.LQR, plant), partial(control.FTRLController, plant, tracking=True)
    calm = np.array([[simulate(make(), w).costs.mean() for w in noises] for make in makers])
    return closed(lqr, tracking, best) + closed(lqr, plain, best) + over(*calm)


def time_row(plant: control.Plant) -> str:
    """The controllers take turns, a round each, so that they share any noise of the machine."""
    w = 0.1 * disturbances("noisy sine", plant, SEEDS[0])
    most = 2 * abs(simulate(control.LQR(plant), w).inputs).max()
    limited: dict[str, Any] = {"input_limits": (-most, most)}
    options = [{}, limited, {"observer": True}, {"tracking": True}]
    options.append(limited | options[2] | options[3])
    loops = [round_times(control.FTRLController(plant, **one), w) for one in options[:-1]]
    origin = np.zeros(plant.output_dim)
    loops.append(round_times(control.FTRLController(plant, **options[-1]), w, origin))
    times = np.array(list(zip(*loops)))
    relative = times[:, -1] / times[:, 0]
    late = np.median(relative[-T // 10 :]) / np.median(relative[T // 10 : T // 5])
    plain, *others = times.mean(axis=0)
    return f"{1e3 * plain:9.2f}" + "".join(f"{x:9.2f}" for x in (*np.divide(others, plain), late))


def main() -> None:
    header = "      LQR no guard  clipped   limits  clipped   limits    worst"
    title = "Control: seeds on which each holds the plant, then the cost over clipped LQR's"
    plant, cost = fast_pole()
    report(
        title,
        header,
        partial(limits_row, limit=lambda _: 3, seeds=range(20), cost=cost),
        {"fast pole": plant},
    )
    for factor in (1.0, 1.5):
        title = f"The same on held-out plants, with the limit at {factor} times LQR's largest input"
        row = partial(limits_row, limit=partial(np.multiply, factor), seeds=range(10, 20))
        report(title, header, row, unstable_plants())
    title = "Steps of the set point completed, of four: by clipping alone, then with input_limits"
    report(title, "  clipped      LQR     FTRL", step_row, unstable_plants())
    title = "Outputs: gap closed from LQG (target 0.85), and cost over LQG's on noise (1.05)"
    report(title, "   closed    worst Gaussian    worst", outputs_row, held_out_plants())
    title = "A change of period: gap closed (target 0.9), and cost over LQR's on noise (1.07)"
    header = " tracking    worst    plain    worst Gaussian    worst"
    report(title, header, tracking_row, held_out_plants())
    title = "The time of a round with each option, over that of a plain one (target 5)"
    header = " plain ms   limits observer tracking all four late/early"
    report(title, header, time_row, held_out_plants())


if __name__ == "__main__":
    main()
