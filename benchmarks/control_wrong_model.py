"""The guard and the load estimate on wrong models, and what the guard costs on right ones."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice, product
from typing import Any, NamedTuple

import numpy as np

from ocolib import control
from ocolib.control.observer import default_gain

from .control import report
from .control_plants import Array, delayed, disturbances, heater, held_out_plants, lag, resonance

FIRST_SEED = 40_000  # the guard was developed on lower seeds
EFFORT = 0.01  # the weight of the input, in the comparison with PI
simulate = partial(control.simulate, progress=False)


class Trial(NamedTuple):
    """A model, the true plant, and everything else that a run needs."""

    model: control.Plant
    true: control.Plant
    options: dict[str, Any]
    w: Array
    noise: Array | None

    def cost(self, kind: Callable[..., control.Controller], **more: Any) -> float:
        """The mean cost, or inf if the state leaves the range of the controller."""
        controller = kind(self.model, **self.options, **more)
        try:
            return float(
                simulate(controller, self.w, noise=self.noise, plant=self.true).costs.mean()
            )
        except ValueError as error:
            if "diverged" not in str(error):
                raise
            return np.inf


def is_held(lqr: control.LQR, true: control.Plant) -> bool:
    """Whether the loop of the true plant and this feedback is stable."""
    model, n = lqr.plant, lqr.plant.state_dim
    L, C = (lqr.observer.gain, model.C) if lqr.observer else (np.eye(n), np.eye(n))
    estimate = np.hstack([L @ true.C, np.eye(n) - L @ C])  # from the state and the prediction
    loop = np.vstack([-true.G @ lqr.K @ estimate, model.closed_loop(lqr.K) @ estimate])
    loop[: true.state_dim, : true.state_dim] += true.F
    return bool(abs(np.linalg.eigvals(loop)).max() < 1)


def delayed_trials(rounds: int, first_seed: int = FIRST_SEED) -> Iterator[Trial]:
    """Random plants with a delay that the model lacks, on which LQR is stable."""
    for seed in count(first_seed):
        rng = np.random.default_rng(seed)
        n = int(rng.integers(1, 4))
        F = rng.normal(size=(n, n))
        F *= rng.uniform(0.6, 1.05) / abs(np.linalg.eigvals(F)).max()
        model = control.Plant(F, rng.normal(size=n), rng.normal(size=n))
        observer, R = bool(rng.integers(2)), [1, 0.1, 0.01][rng.integers(3)]
        gain, delay = [(1, 1), (1, 2), (1.5, 1)][rng.integers(3)]
        true = delayed(model, delay, gain, model.C if observer else np.eye(n))
        options = {"cost": control.QuadraticCost(model.C.T @ model.C, R), "observer": observer}
        if is_held(control.LQR(model, **options), true):  # type: ignore[arg-type]
            w = disturbances(["noisy sine", "Gaussian"][rng.integers(2)], model, seed, rounds)
            noise = 0.2 * rng.normal(size=rounds) if observer else None
            yield Trial(model, true, options, np.pad(w, [(0, 0), (0, delay)]), noise)


def delay_row(plants: int, rounds: int, **options: bool) -> str:
    trials = islice(delayed_trials(rounds), plants)
    ratios = np.array(
        [one.cost(control.FTRLController, **options) / one.cost(control.LQR) for one in trials]
    )
    figures = "".join(f"{x:9.3g}" for x in np.quantile(ratios, [0.5, 0.9, 1], method="higher"))
    return f"{plants:9}{rounds:9}{figures}{sum(ratios > 2):9}{sum(ratios > 100):10}"


def delay_table() -> None:
    print("\nAn unmodelled delay: the cost over LQR's (target: a median of 1.1, and none lost)")
    print(f"{'':14}   plants   rounds   median      90%    worst  above 2 above 100")
    print("  default     " + delay_row(100, 5000), flush=True)
    print("  tracking    " + delay_row(100, 5000, tracking=True), flush=True)
    print("  guard=False " + delay_row(100, 5000, guard=False), flush=True)


def weathers(plant: control.Plant, rounds: int = 1000) -> dict[str, Array]:
    """Disturbances that grow, as a model's errors do when learning goes wrong."""
    t, sine = np.arange(rounds)[:, None], disturbances("noisy sine", plant, 20, rounds)
    noise = disturbances("Gaussian", plant, 21, rounds)
    return {
        "steady": sine,
        "storm": sine * np.where(t < 400, 0.1, 1),
        "slow": np.sin(t / 64) + 0.03 * noise,
        "gusts": sine + 10 * noise * (t % 150 == 100),
        "swells": sine + 5 * np.exp(-(((t % 170 - 100) / 5) ** 2)),
        "long swells": sine + 5 * np.exp(-(((t % 310 - 200) / 30) ** 2)),
        "sharp swells": sine + 10 * np.exp(-(((t % 230 - 130) / 3) ** 2)),
    }


def false_alarm_row(plant: control.Plant) -> str:
    """The share that the guard keeps of the gain over LQR. A warning is marked by !."""
    row = ""
    for w in weathers(plant).values():
        guarded, free = (control.FTRLController(plant, guard=on) for on in (True, False))
        lqr, ours, most = (
            simulate(one, w).costs.sum() for one in (control.LQR(plant), guarded, free)
        )
        mark = "!" if guarded.guard and guarded.guard.faults else " "
        row += (f"{(lqr - ours) / (lqr - most):8.2f}" if most < lqr else " no gain") + mark
    return row


def white_noise_row(plant: control.Plant, runs: int = 400) -> str:
    """In how many runs the guard pauses, and in how many it warns."""
    counts = np.zeros(2, int)
    for seed in range(FIRST_SEED, FIRST_SEED + runs):
        controller = control.FTRLController(plant)
        simulate(controller, disturbances("Gaussian", plant, seed, 600))
        assert controller.guard
        counts += [controller.guard.alarms > 0, controller.guard.faults > 0]
    return "".join(f"{number:9}" for number in counts)


def process_cost(
    act: Callable[[Array], Array], true: control.Plant, load: Array, copies: int
) -> Array:
    """The late mean of (y - 1)² + EFFORT (u - mean u)², for several controllers side by side."""
    s, rng, ys, us = np.zeros((true.state_dim, copies)), np.random.default_rng(0), [], []
    for push in load:
        ys.append(true.C[0] @ s)
        us.append(act(ys[-1] + 0.01 * rng.normal()))
        s = (true.F @ s + true.G * (us[-1] + push)).clip(-1e9, 1e9)
    y, u = (np.array(rows[len(load) // 2 :]) for rows in (ys, us))
    return np.mean((y - 1) ** 2, axis=0) + EFFORT * u.var(axis=0)


def best_pi(true: control.Plant, load: Array) -> float:
    """PI, with the two gains that do best on this very run."""
    gains = product([0, *np.geomspace(0.01, 30, 30)], np.geomspace(1e-3, 3, 30))
    proportional, integral = np.transpose(list(gains))
    total = np.zeros(len(integral))

    def act(y: Array) -> Array:
        total[:] += 1 - y
        return proportional * (1 - y) + integral * total

    return float(process_cost(act, true, load, len(total)).min())


def best_lqg_with_integral(model: control.Plant, true: control.Plant, load: Array) -> float:
    """LQG on the model and the summed error, whose weight is the one that does best on this run."""
    (F, G, C), n = (model.F, model.G, model.C), model.state_dim
    summing = control.Plant(
        np.block([[F, np.zeros((n, 1))], [C, np.ones((1, 1))]]), np.append(G, 0)
    )
    Q, last = np.pad(C.T @ C, (0, 1)), np.diag(np.eye(n + 1)[-1])
    gains = np.array([summing.lqr_gain(Q + q * last, EFFORT)[0] for q in np.geomspace(1e-5, 1, 11)])
    L = default_gain(model)
    z = np.zeros((n + 1, len(gains)))  # the prediction, and the summed error

    def act(y: Array) -> Array:
        z[:n] += L * (y - C @ z[:n])
        u = -np.sum(gains.T * z, axis=0)
        z[:n], z[n] = F @ z[:n] + G * u, z[n] + y - 1
        return u

    return float(process_cost(act, true, load, len(gains)).min())


def baseline_table(rounds: int = 2000) -> None:
    print("\nHolding a set point on a wrong model: the late cost, over that of the best PI")
    print(f"{'':32}   LQG+I  LQR, offset_free    FTRL  tracking")
    processes = {
        "heater, gain 0.8": (heater(), heater(0.8)),
        "dead time 6 for 5": (lag(0.8, 1, 5), lag(0.8, 1.2, 6)),
        "resonance 24 for 20": (resonance(20), resonance(24)),
    }
    steps = np.repeat(np.random.default_rng(1).normal(size=rounds // 200), 200)
    loads = {"sine": np.sin(2 * np.pi * np.arange(rounds) / 50), "steps": steps}
    for (name, (model, true)), (kind, load) in product(processes.items(), loads.items()):
        given = model, control.QuadraticCost(model.C.T @ model.C, EFFORT)
        controllers = (
            control.LQR(*given, observer=True, offset_free=True),
            control.FTRLController(*given, observer=True),
            control.FTRLController(*given, observer=True, tracking=True),
        )
        costs = [best_lqg_with_integral(model, true, load)] + [
            process_cost(partial(one.act, reference=1), true, load, 1).item() for one in controllers
        ]
        ratios = np.divide(costs, best_pi(true, load))
        print(f"  {name:22}{kind:8}" + "".join(f"{ratio:11.3g}" for ratio in ratios), flush=True)


def main() -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the guard")
        delay_table()
        title = "A right model: the share of the gain over LQR that the guard keeps"
        report(
            title,
            "  steady    storm     slow    gusts   swells     long    sharp",
            false_alarm_row,
            held_out_plants(),
        )
        scalar = {"scalar": control.Plant(0.9, 1)}
        report("White noise: runs of 400", "    pause  warning", white_noise_row, scalar)
        baseline_table()


if __name__ == "__main__":
    main()
