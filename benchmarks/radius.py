"""Logistic regression on river's data with a generous radius, and the time of a round."""

import math
from functools import partial
from typing import Any

import numpy as np
from river import datasets, linear_model, preprocessing

import ocolib as oco

from .core import race

KINDS: list[Any] = [oco.LinearisedFTRL, oco.MeanStep, oco.TrackingMeanStep]
RADII = 10, 100, 1e3, 1e4, 1e5, 1e6
TUNING_RADII = *np.logspace(-2, 2, 17), 1e6


def logistic(z: Any, h: Any) -> tuple[float, Any]:
    margin = float(z.dot(h[0]))
    value = math.log1p(math.exp(-abs(margin))) + max(-margin, 0.0)
    return value, z * math.expm1(-value)


def as_losses(examples: list[Any]) -> list[oco.FunctionLoss]:
    """A linear model with an intercept, on the raw features."""
    rows = [np.array([*features.values(), 1.0]) * (2 * label - 1) for features, label in examples]
    return [oco.FunctionLoss(partial(logistic, z)) for z in rows]


def absolute(z: Any, target: float, h: Any) -> tuple[float, Any]:
    error = float(z.dot(h[0])) - target
    return abs(error), z * np.sign(error)


def forecasts(series: list[float], lags: int) -> list[oco.FunctionLoss]:
    """The absolute error of a linear forecast from the raw last values and an intercept."""
    rounds = range(lags, len(series))
    return [
        oco.FunctionLoss(partial(absolute, np.array([*series[t - lags : t], 1.0]), series[t]))
        for t in rounds
    ]


def held_out_games() -> dict[str, list[oco.FunctionLoss]]:
    """River's data that had no part in choosing the learnt scale's constants."""
    flares = [
        ({name: value for name, value in x.items() if not isinstance(value, str)}, any(y.values()))
        for x, y in datasets.SolarFlare()
    ]
    return {
        "SolarFlare": as_losses(flares),
        "Yeast": as_losses([(x, y["Class1"]) for x, y in datasets.Yeast()]),
        "WaterFlow": forecasts([y for _, y in datasets.WaterFlow()], lags=4),
        "AirlinePassengers": forecasts([y for _, y in datasets.AirlinePassengers()], lags=12),
    }


def held_out_table() -> None:
    print("Held-out data: the default's worst mean loss over the radii, and in brackets the plain")
    print("rule's at its best radius from 0.01 up, and at the largest")
    for name, losses in held_out_games().items():
        row = []
        for kind in KINDS:
            worst = max(mean_loss(kind, losses, radius) for radius in RADII)
            plain = [mean_loss(kind, losses, radius, False) for radius in TUNING_RADII]
            row.append(f"{worst:.3g} ({min(plain):.3g}, {plain[-1]:.3g})")
        print(f"  {name}:", " | ".join(row))


def mean_loss(kind: Any, losses: list[Any], radius: float, learn_scale: bool = True) -> float:
    ball = oco.Ball(len(losses[0].function.args[0]), radius)
    learner = kind(oco.FiniteMemory(1), ball, learn_scale=learn_scale)
    return float(oco.play(learner, losses, progress=False).losses.mean())


def with_river(examples: list[Any]) -> float:
    model, paid = preprocessing.StandardScaler() | linear_model.LogisticRegression(), 0.0
    for features, label in examples:
        paid -= math.log(model.predict_proba_one(features)[label])
        model.learn_one(features, label)
    return paid / len(examples)


def main() -> None:
    examples = list(datasets.Phishing())
    losses = as_losses(examples)
    print("Phishing: mean loss at radii", *RADII)
    for kind in KINDS:
        for learn_scale in (True, False):
            paid = (f"{mean_loss(kind, losses, radius, learn_scale):.3g}" for radius in RADII)
            print(f"  {kind.__name__}, learn_scale={learn_scale}:", *paid)
    ours = (partial(mean_loss, kind, losses, 100) for kind in KINDS)
    times, results = race(partial(with_river, examples), *ours, repeats=9)
    print(
        f"river's scaler and logistic regression pay {results[0]:.3g}. A round's time over theirs:"
    )
    for kind, time in zip(KINDS, times[1:]):
        print(f"  {kind.__name__}: {time / times[0]:.1f}×")
    held_out_table()


if __name__ == "__main__":
    main()
