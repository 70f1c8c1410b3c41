"""Evaluating a function with its arithmetic, or its constants, rounded down or up."""

import ctypes
import math
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from types import CodeType, FunctionType
from typing import Any


def in_other_modes(evaluate: Callable[[], Any]) -> list[Any]:
    """The results with the processor rounding down and up."""
    set_mode, modes = _directed_modes()
    try:
        results = []
        for mode in modes:
            set_mode(mode)
            results.append(evaluate())
        return results
    finally:
        set_mode(0)


@cache
def _directed_modes() -> tuple[Any, list[int]]:
    """C's fesetround, and its arguments for down and up, which differ between platforms."""
    set_mode = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fesetround

    def is_directed(mode: int, tiny: float = 1e-30) -> bool:
        try:
            set_mode(mode)
            return 1 + tiny > 1 or -1 - tiny < -1
        finally:
            set_mode(0)

    for shift in (10, 22, 8, 0):  # x86, ARM, Windows, the rest
        if len(modes := [n << shift for n in (1, 2, 3) if is_directed(n << shift)]) == 2:
            return set_mode, modes
    raise NotImplementedError("judging a violation needs a processor that can round up and down")


def with_constants_towards(function: Any, way: float) -> Any:
    """A copy of a function, and of those beside it, with each rounded constant one float further.

    Python rounds the 1/3 of T ** (1/3) when it compiles, so no rounding mode can change it.
    """
    if not isinstance(function, FunctionType):
        return function

    def moved(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return constant.replace(co_consts=tuple(map(moved, constant.co_consts)))
        is_float = isinstance(constant, float) and math.isfinite(constant)
        is_rounded = is_float and Fraction(repr(constant)) != constant
        return math.nextafter(constant, way) if is_rounded else constant

    def copied(f: FunctionType) -> FunctionType:
        copy = FunctionType(moved(f.__code__), names, None, f.__defaults__, f.__closure__)
        copy.__kwdefaults__ = f.__kwdefaults__
        return copy

    names = dict(function.__globals__)
    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            names[name] = copied(value)
    return copied(function)
