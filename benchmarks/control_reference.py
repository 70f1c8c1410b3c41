"""Following a moving reference with no cost given."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy.signal import sawtooth

from ocolib import control

from .control import report
from .control_plants import Array, T, awkward_plants, held_out_plants, measuring, random_process

PERIODS = (2, 3, 4.5, 6, 9, 13, 19, 27, 42, 64, 130)
WAVES: dict[str, Callable[[Array], Array]] = {  # as functions of the phase
    "sine": np.sin,
    "cosine": np.cos,
    "triangle": lambda phase: sawtooth(phase + np.pi / 2, 0.5),
    "two sines": lambda phase: (np.sin(phase) + np.sin(phase / 3.3)) / 2,
}


def wave(name: str, period: float, rounds: int) -> Array:
    return WAVES[name](2 * np.pi * np.arange(rounds) / period)


def misses(controller: control.Controller, r: Array, w: Any = 0.0) -> Array:
    """|y - r| in each round, for a plant with one output that starts at 0."""
    plant = controller.plant
    w = w + np.zeros((len(r), plant.state_dim))
    run = control.simulate(controller, w, references=r, progress=False)
    return abs(run.states[:-1] @ plant.C[0] - r)


def arrival(plant: control.Plant, r: Array) -> int:
    """The round from which the output stays within 0.1 of the reference."""
    return int(np.flatnonzero(misses(control.LQR(plant), r) > 0.1).max(initial=-1)) + 1


def worst(plant: control.Plant, name: str, periods: Iterable[float] = PERIODS) -> float:
    runs = (wave(name, period, 100 + int(period)) for period in periods)
    return max(misses(control.LQR(plant), r).max() for r in runs)


def row(plant: control.Plant) -> str:
    """With no disturbance the learners give LQR's inputs, so they are run with a small one."""
    cells, push = [], 1e-4 * np.random.default_rng(0).normal(size=(T, 1)) * plant.G[:, 0]
    for period in (100, 12):
        missed = misses(control.FTRLController(plant), wave("sine", period, T), push)
        cells.append(f"{missed[-200:].max():7.2f} ({missed.max():.2f})")
    cells += [f"{worst(plant, name):10.2f}" for name in WAVES]
    return "".join(cells) + f"{arrival(plant, np.ones(200)):6}"


def main() -> None:
    plants = {
        name: measuring(plant, int(plant.C[0].argmax()))
        for name, plant in held_out_plants().items()
    }
    title = (
        "A moving reference: the late error (and the largest), the worst over periods (target 1.1)"
    )
    header = "    period 100     period 12" + "".join(f"{name:>10}" for name in WAVES) + "  step"
    report(title, header, row, plants | awkward_plants())
    errors = np.array(
        [[worst(random_process(seed), name) for name in WAVES] for seed in range(1000, 1030)]
    )
    print(f"30 random plants: the worst {errors.max(axis=0).round(2)} and the median", end=" ")
    print(np.median(errors, axis=0).round(2))


if __name__ == "__main__":
    main()
