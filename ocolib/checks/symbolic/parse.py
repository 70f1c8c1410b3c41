"""Reading a user's sympy expressions and ranges, exactly."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

Ranges = Mapping[Any, Any] | None
Intervals = dict[Any, tuple[Any, Any]]  # open, by symbol, with exact ends


class Range(NamedTuple):
    low: Any
    high: Any
    left_open: bool = False
    right_open: bool = False

    def condition(self, symbol: Any) -> Any:
        """That the symbol lies in the range."""
        sides = (self.low, symbol, self.left_open), (symbol, self.high, self.right_open)
        return sp.And(
            *(
                (sp.Lt if is_open else sp.Le)(small, large, evaluate=False)
                for small, large, is_open in sides
                if small != -sp.oo and large != sp.oo
            )
        )


def as_expression(value: Any, name: str) -> Any:
    try:
        expression = sp.sympify(value, strict=True)  # strict, so that no string is evaluated
    except sp.SympifyError:
        expression = None
    if not isinstance(expression, sp.Expr) or expression.is_Matrix:
        raise ValueError(f"{name} must be a scalar sympy expression or a number; got {value!r:.80}")
    return expression


def exact(expression: Any, name: str) -> Any:
    """With 0.1 read as 1/10. Otherwise rounding alone would refute a true identity."""
    if rounded := rounded_floats(expression):
        raise ValueError(
            f"{name} must be exact, but {rounded[0]!r} is a rounded number: write it with "
            "sympy, as in sp.sqrt(2)"
        )
    return without_floats(expression)


def rounded_floats(expression: Any) -> list[float]:
    """Those that are neither a short decimal nor a simple fraction."""
    return [x for x in map(float, expression.atoms(sp.Float)) if _meant(x, 1e-15) is None]


def without_floats(expression: Any, tolerance: float = 1e-15) -> Any:
    """Each float becomes the number that was meant, and failing that the decimal that it prints."""
    floats = {number: float(number) for number in expression.atoms(sp.Float)}
    return expression.xreplace(
        {number: sp.Rational(_meant(x, tolerance) or repr(x)) for number, x in floats.items()}
    )


def _meant(number: float, tolerance: float) -> Fraction | None:
    """The short decimal or the simple fraction that a float was rounded from."""
    guesses = Fraction(f"{number:.13g}"), Fraction(number).limit_denominator(10**4)
    return next((f for f in guesses if math.isclose(f, number, rel_tol=tolerance)), None)


def read_ranges(over: Ranges, expression: Any, must_be_open: bool = False) -> dict[Any, Range]:
    """By symbol. No range is dropped: one that cannot be tied to a symbol is refused."""
    if not isinstance(over, Mapping | None):
        raise ValueError(f"over must map symbols to intervals; got {over!r:.80}")
    given = {
        key: _as_range(ends, f"over[{key}]", must_be_open) for key, ends in (over or {}).items()
    }
    keys = [key for key in given if isinstance(key, sp.Expr)]
    ends = [end for limits in given.values() for end in limits[:2]]
    named: dict[str, Any] = {}
    for symbol in sp.Tuple(expression, *keys, *ends).free_symbols:
        if named.setdefault(str(symbol), symbol) != symbol and not symbol.is_Dummy:
            raise ValueError(f"two symbols are named {symbol}, with different assumptions")
    ranges = {}
    for key, limits in given.items():
        if key not in keys and key not in named:
            raise ValueError(
                f"over names {key!r}, but the claim's symbols are {sorted(named)}. If sympy "
                f"simplified {key} away as the claim was typed, give the symbol itself as the key, "
                "in place of its name, so that its assumptions can be compared with the range"
            )
        if (symbol := named.get(key, key)) in ranges:
            raise ValueError(f"over gives {symbol} two ranges")
        ranges[symbol] = limits
    return ranges


def _as_range(ends: Any, name: str, must_be_open: bool) -> Range:
    is_open = []
    if isinstance(ends, sp.Interval):
        if must_be_open and not ends.is_open:
            raise ValueError(f"{name} must be open, as sp.Interval.open(0, 1) is; got {ends}")
        ends, is_open = ends.args[:2], [bool(ends.left_open), bool(ends.right_open)]
    if not isinstance(ends, tuple) or len(ends) != 2:  # to `check`, a list is a list of choices
        raise ValueError(
            f"{name} must be a tuple (low, high) or a sympy Interval; got {ends!r:.80}"
        )
    # With no tolerance, so that no end moves.
    low, high = (without_floats(as_expression(end, f"each end of {name}"), 0) for end in ends)
    width = high - low
    if width is sp.nan or width.is_extended_nonnegative is False or (must_be_open and width == 0):
        raise ValueError(f"{name} is empty: low must be below high; got {(low, high)}")
    return Range(low, high, *is_open)


def advice(expression: Any, intervals: Intervals) -> str:
    """The end of a message, if knowing more of some symbols might help."""
    if expression.has(sp.Indexed, AppliedUndef):
        return ""
    names = sorted(s.name for s in expression.free_symbols - set(intervals) if not s.is_integer)
    return f". A range in `over` for {' or '.join(names)} may help" if names else ""


def sign_margins(symbol: Any, low: Any, high: Any) -> list[Any]:
    """What must be at least 0 if the range is to keep the sign that the symbol is assumed to have.

    sympy uses that sign as the claim is typed, so the rest of a range can no longer be checked.
    """
    assumed = (low, symbol.is_nonnegative), (-high, symbol.is_nonpositive)
    return [end for end, has_sign in assumed if has_sign and not end.is_extended_nonnegative]


def sign_conflict(symbol: Any, low: Any, high: Any) -> ValueError:
    return ValueError(
        f"over[{symbol}] is {(low, high)}, which contradicts the sign that {symbol} is assumed to "
        "have, or may do so; declare it with real=True"
    )
