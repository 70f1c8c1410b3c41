"""The plants and disturbances that the benchmarks and the tests share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.signal import cont2discrete, tf2ss

from ocolib import control

Array = NDArray[np.float64]
T = 2000


def sampled(A: ArrayLike, B: ArrayLike, dt: float) -> control.Plant:
    return control.Plant(*cont2discrete((np.array(A), np.array(B)) * 2, dt)[:2])


def springs(masses: int, forced: list[int]) -> control.Plant:
    """Unit masses in a chain from a wall, with damping 0.1, sampled every half second."""
    eye = np.eye(masses)
    stiffness = 2 * eye - np.eye(masses, k=1) - np.eye(masses, k=-1)
    stiffness[-1, -1] = 1
    A, B = np.block([[0 * eye, eye], [-stiffness, -0.1 * eye]]), np.vstack([0 * eye, eye])
    return sampled(A, B[:, forced], 0.5)


def plants() -> dict[str, control.Plant]:
    """The plants of the targets, on which the library's defaults were developed."""
    return {
        "scalar": control.Plant(0.9, 1),
        "double integrator": control.Plant([[1, 1], [0, 1]], [0, 1]),
        "unstable": control.Plant([[1.2, 0.5], [0, 1.1]], [0, 1]),
        "non-normal": control.Plant([[0.5, 10], [0, 0.5]], [0, 1]),
        "deadbeat": control.Plant([[0, 1], [0, 0]], [0, 1]),
        "two inputs": springs(2, [0, 1]),
        "ten states": springs(5, [0, 4]),
    }


def unseen_plants() -> dict[str, control.Plant]:
    """Plants that had no part in the choice of the defaults."""
    rng = np.random.default_rng(7)
    rooms = [[-2.0, 1.0, 0.0], [1.0, -2.5, 1.0], [0.0, 1.0, -2.0]]
    pole = [[0, 1, 0, 0], [0, 0, -1, 0], [0, 0, 0, 1], [0, 0, 11, 0]]
    return {
        "cart and pole": sampled(pole, [[0], [1], [0], [-1]], 0.1),
        "three rooms": sampled(rooms, [[1], [0], [0]], 0.05),
        "delayed input": control.Plant(np.diag([1.1, 0, 0, 0]) + np.eye(4, k=1), [0, 0, 0, 1]),
        "random": control.Plant(rng.normal(size=(6, 6)) / 2, rng.normal(size=(6, 2))),
        "eight lags": control.Plant(0.9 * np.eye(8) + np.eye(8, k=1), np.eye(8)[-1]),
    }


def disturbances(
    kind: str, plant: control.Plant, seed: int, rounds: int = T, period: float = 40
) -> Array:
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(rounds, plant.state_dim))
    phases = rng.uniform(0, 2 * np.pi, plant.state_dim)
    sine = np.sin(2 * np.pi * np.arange(rounds)[:, None] / period + phases)
    return {"sine": sine, "noisy sine": sine + 0.3 * noise, "Gaussian": noise}[kind]


def measuring(plant: control.Plant, *states: int) -> control.Plant:
    return control.Plant(plant.F, plant.G, np.eye(plant.state_dim)[list(states)])


def fast_pole() -> tuple[control.Plant, control.QuadraticCost]:
    """A cart and pole sampled at 50 Hz and its cost. The limits' defaults were tuned on it."""
    F = [
        [1, 0.019964, 0.000534, 0.000004],
        [0, 0.996369, 0.053468, 0.000534],
        [0, -0.000091, 1.006241, 0.020042],
        [0, -0.009092, 0.624690, 1.006241],
    ]
    plant = control.Plant(F, [0.000363, 0.036314, 0.000909, 0.090934])
    return plant, control.QuadraticCost(np.diag([10, 0, 10, 0]))


def unstable_plants() -> dict[str, control.Plant]:
    beam = [[0, 1, 0, 0], [0, 0, -7, 0], [0, 0, 0, 1], [-2, 0, 0, 0]]
    magnet = [[0, 1, 0], [60, 0, -3], [0, 0, -20]]
    rocket = [[0.0, 1, 0], [4, -0.1, 0.3], [-6, 0, -0.2]]
    twins = [[0, 1, 0, 0], [8, 0, 2, 0], [0, 0, 0, 1], [2, 0, 12, 0]]
    return {
        "ball and beam": measuring(sampled(beam, [[0], [0], [0], [1]], 0.1), 0, 2),
        "levitation": measuring(sampled(magnet, [[0], [0], [20]], 0.02), 0),
        "rocket": measuring(sampled(rocket, [[0], [5], [1]], 0.05), 0, 2),
        "two pendulums": measuring(sampled(twins, np.eye(4)[:, [1, 3]], 0.05), 0, 2),
        "growing spiral": control.Plant([[0.9, 0.6], [-0.6, 0.9]], [0, 1], [1, 0]),
    }


def held_out_plants() -> dict[str, control.Plant]:
    motor = [[0.0, 1, 0], [0.0, -1, 2], [0, -0.5, -4]]
    flex = np.array([0.9, 0.04, -0.9, -0.04])
    satellite = np.array([[0, 1, 0, 0], -flex, [0, 0, 0, 1], flex / 10])
    helicopter = [[-0.4, 0, -0.01, 6], [1.0, 0, 0, 0], [-1.4, 9.8, -0.02, 9.8], [0.0, 0, 0, -10]]
    return unstable_plants() | {
        "motor": measuring(sampled(motor, [[0], [0], [4]], 0.2), 0),
        "two tanks": control.Plant([[0.9, 0], [0.1, 0.95]], [0.5, 0], [0, 1]),
        "three masses": measuring(springs(3, [2]), 0, 2),
        "satellite": measuring(sampled(satellite, [[0], [0], [0], [1]], 0.2), 0),
        "helicopter": measuring(sampled(helicopter, [[0], [0], [0], [10]], 0.05), 1, 2),
    }


def through_the_input(plant: control.Plant, seed: int, rounds: int = 1500) -> Array:
    noise = np.random.default_rng(seed).normal(size=rounds)
    return np.outer(np.sin(2 * np.pi * np.arange(rounds) / 60) + 0.05 * noise, plant.G[:, 0])


def lag(pole: float, gain: float, delay: int) -> control.Plant:
    """A first-order process behind a dead time of `delay` ≥ 1 rounds."""
    F = np.eye(delay + 1, k=1)
    F[0, :2] = pole, (1 - pole) * gain
    return control.Plant(F, np.eye(delay + 1)[-1], np.eye(1, delay + 1))


def heater(gain: float = 1.0) -> control.Plant:
    """Two lags of 141 s and 19.6 s, sampled every 5 s, from per cent of power to degrees."""
    F, G = [[0.9653, 0], [0.2212, 0.7748]], np.array([0.02415, 0.00285])
    return control.Plant(F, gain * G, [0, 1])


def resonance(period: float) -> control.Plant:
    cos, sin = 0.97 * np.cos(2 * np.pi / period), 0.97 * np.sin(2 * np.pi / period)
    return control.Plant([[cos, sin], [-sin, cos]], [0, 0.3], [1, 0])


def from_roots(zeros: ArrayLike, poles: ArrayLike, gain: float, delay: int = 0) -> control.Plant:
    denominator = np.pad(np.poly(poles).real, (0, delay))
    return control.Plant(*tf2ss(gain * np.poly(zeros), denominator)[:3])


def awkward_plants() -> dict[str, control.Plant]:
    """Plants that had no part in the design of the forecast of a reference."""
    crane = [[0.0, 1, 0, 0], [0, -0.2, 2, 0], [0.0, 0, 0, 1], [0, 0.1, -6, -0.02]]
    hoist = sampled(crane, np.c_[[0, 1, 0, -0.5]], 0.2)
    column = [[0.92, 0.03, 0], [0.05, 0.85, 0.05], [0, 0.1, 0.8]]
    return {
        "wrong-way boiler": from_roots([1.12], [1, 0.7], -0.4),
        "long pipe": lag(0.7, 3, 24),
        "unstable and late": from_roots([], [1.08, 0.6], 0.3, delay=4),
        "crane": control.Plant(hoist.F, hoist.G, [1, 0, 2, 0]),
        "ringing": from_roots([-0.5], 0.995 * np.exp([0.9j, -0.9j]), 0.5, delay=1),
        "column": control.Plant(column, [[0.2, -0.1], [0, 0.1], [0.1, 0.3]], [1, 0, 0]),
    }


def random_process(seed: int) -> control.Plant:
    """One to five poles up to 1.1 in size, perhaps a zero up to 1.8, and a delay of up to ten."""
    rng, poles = np.random.default_rng(seed), list[complex]()
    order = rng.integers(1, 5)
    while len(poles) < order:
        pair = rng.uniform(0.7, 1.02) * np.exp(np.array([1j, -1j]) * rng.uniform(0.1, 1.5))
        poles += list(pair) if rng.random() < 0.4 else [rng.uniform(0.3, 1.1)]
    zeros = rng.uniform(-1, 1.8, rng.integers(min(len(poles), 2)))
    return from_roots(zeros, poles, 10 ** rng.uniform(-1.5, 0.5), rng.choice([0, 0, 1, 2, 5, 10]))


def delayed(plant: control.Plant, delay: int, gain: float, shown: Array) -> control.Plant:
    """The plant, with its one input scaled and `delay` ≥ 1 rounds late. It shows `shown` · s."""
    n = plant.state_dim
    F = np.eye(n + delay, k=1)
    F[:n, : n + 1] = np.hstack([plant.F, gain * plant.G])
    return control.Plant(F, np.eye(n + delay)[-1], np.pad(shown, [(0, 0), (0, delay)]))
