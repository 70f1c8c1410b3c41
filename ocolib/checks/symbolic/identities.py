"""Closed forms and identities, through sympy."""

from typing import Any

import sympy as sp

from ..ledger import Filing
from ..report import CannotTell, ClaimError, Instance, Report, contrast, describe
from .closed_forms import closed
from .convergence import is_positive, reparametrised
from .guard import guarded
from .parse import (
    Intervals,
    Ranges,
    advice,
    as_expression,
    exact,
    read_ranges,
    rounded_floats,
    sign_conflict,
    sign_margins,
    without_floats,
)
from .points import OPERATIONS, differ, is_number, points, value_at

SMALL_CASES = 8


def closed_form(expression: Any, over: Ranges = None, *, timeout: float = 20) -> Any:
    """Evaluate the sums, products, integrals and limits in an expression.

    Each must be shown to converge, and sympy's answer for it is confirmed at small and boundary
    values by direct summation or quadrature. An empty sum is 0.

    Parameters
    ----------
    expression : sympy expression
        A scalar. A float such as 0.1 or 1/3 is read as that fraction.
    over : dict, optional
        An open interval `(low, high)` for some symbols, keyed by the symbol or its name. An end
        may be infinite, or hold other symbols. The intervals settle convergence and signs.
    timeout : float
        The seconds of processor time after which sympy is stopped.

    Returns
    -------
    sympy expression
        A `Piecewise` if the answer has several cases within the intervals. It holds floats only
        if the expression holds a rounded number, such as `np.sqrt(2)`.

    Raises
    ------
    CannotTell
        If no closed form is found and confirmed in time. It is a kind of `ClaimError`.

    Examples
    --------
    >>> import sympy as sp
    >>> import ocolib as oco
    >>> k, rho = sp.Symbol("k", integer=True), sp.Symbol("rho", positive=True)
    >>> oco.closed_form(sp.Sum(k * rho**k, (k, 0, sp.oo)), over={rho: (0, 1)})
    rho/(1 - rho)**2
    """
    given = as_expression(expression, "expression")
    expression, intervals, counts = _prepared(without_floats(given), over)
    value = guarded(lambda: closed(expression, intervals), timeout)
    value = value.xreplace({new: old for old, new in counts.items()})
    return sp.nfloat(value) if rounded_floats(given) else value


def check_identity(
    lhs: Any,
    rhs: Any,
    over: Ranges = None,
    *,
    timeout: float = 20,
    claim: str | None = None,
    proof_of: str | None = None,
    what: str | None = None,
) -> Report:
    """Show that two expressions are equal wherever both are defined.

    Both sides are put in closed form, and sympy must reduce their difference to 0.

    Parameters
    ----------
    lhs, rhs : sympy expression
        Scalars. A float such as 0.1 or 1/3 is read as that fraction, and a rounded one is refused.
    over : dict, optional
        Open intervals, as in `closed_form`. They also give the sign of factors such as 1 - ρ.
    timeout : float
        The seconds of processor time after which sympy is stopped.
    claim, proof_of : str, optional
        In a book, the label of the statement that this is, or of whose proof it is a step.
    what : str, optional
        A few words that say what is checked.

    Returns
    -------
    Report
        With symbolic evidence.

    Raises
    ------
    ClaimError
        If the sides differ somewhere. Its `instance` holds exact values there.
    CannotTell
        If the sides are not found to differ, but cannot be shown to be equal either.

    Examples
    --------
    >>> import sympy as sp
    >>> import ocolib as oco
    >>> k, m = sp.symbols("k m", integer=True, positive=True)
    >>> oco.check_identity(sp.Sum(k, (k, 0, m - 1)), m * (m - 1) / 2)
    ✓ Identity holds · symbolic
    """
    filing = Filing(claim, proof_of, what=what)
    if found := _decide(lhs, rhs, over, timeout):
        instance, failure = found
        place = describe(instance, exact=True)
        raise ClaimError(f"the identity fails: {failure} at {place}", instance)
    return filing.record(Report(refuted=False, evidence="symbolic", verdict="✓ Identity holds"))


def refute_identity(
    lhs: Any,
    rhs: Any,
    over: Ranges = None,
    *,
    timeout: float = 20,
    claim: str | None = None,
    proof_of: str | None = None,
    what: str | None = None,
) -> Report:
    """Find exact values at which two expressions are both defined, and differ.

    Parameters
    ----------
    lhs, rhs, over, timeout, claim, proof_of, what
        As in `check_identity`.

    Returns
    -------
    Report
        Its `worst_instance` holds the values.

    Raises
    ------
    ClaimError
        If the identity holds.
    CannotTell
        If the sides are not found to differ, but cannot be shown to be equal either.

    Examples
    --------
    >>> import sympy as sp
    >>> import ocolib as oco
    >>> k, m = sp.symbols("k m", integer=True, positive=True)
    >>> oco.refute_identity(sp.Sum(k, (k, 0, m - 1)), m * (m + 1) / 2).worst_instance
    {'m': 1}
    """
    filing = Filing(claim, proof_of, what=what)
    if not (found := _decide(lhs, rhs, over, timeout)):
        raise ClaimError(f"there are no values at which {lhs} and {rhs} differ: the identity holds")
    report = Report(refuted=True, evidence="symbolic", worst_instance=found[0], note=found[1])
    return filing.record(report)


def _decide(lhs: Any, rhs: Any, over: Ranges, timeout: float) -> tuple[Instance, str] | None:
    """A counterexample and how it fails, or None if the identity holds."""
    sides = exact(as_expression(lhs, "lhs"), "lhs"), exact(as_expression(rhs, "rhs"), "rhs")
    (left, right), intervals, _ = _prepared(sp.Tuple(*sides), over)
    return guarded(lambda: _compare(left, right, intervals), timeout)


def _compare(lhs: Any, rhs: Any, intervals: Intervals) -> tuple[Instance, str] | None:
    # Finite sums can be written out, whatever sympy makes of them.
    if found := _counterexample(lhs, rhs, intervals):
        return found
    left, right = closed(lhs, intervals), closed(rhs, intervals)
    if (left, right) != (lhs, rhs) and (found := _counterexample(left, right, intervals)):
        return found
    if _vanishes(_off_the_poles(left - right, (lhs, rhs)), intervals):
        return None
    raise CannotTell(
        "no values were found at which the sides differ, but sympy cannot decide whether "
        f"{left - right} is 0; try check_equal or prove(sp.Eq(lhs, rhs))"
        + advice(left - right, intervals)
    )


def _prepared(expression: Any, over: Ranges) -> tuple[Any, Intervals, dict[Any, Any]]:
    """The expression, its intervals, and the symbols that were replaced by integer ones."""
    ranges = read_ranges(over, expression, must_be_open=True)
    limits = [limit for part in expression.atoms(sp.Sum, sp.Product) for limit in part.limits]
    ends = sp.Tuple(*(end for limit in limits for end in limit[1:]))
    # A symbol of which nothing is declared, in the limits of a sum, can only be meant as a count.
    counts = {
        symbol: sp.Symbol(symbol.name, integer=True, nonnegative=symbol not in ranges or None)
        for symbol in ends.free_symbols & expression.free_symbols
        if symbol.is_real is None
    }
    indices = {limit[0]: sp.Dummy(limit[0].name, integer=True) for limit in limits}
    for end in ends:
        if not (end.is_infinite or end.xreplace(indices | counts).is_integer):
            raise ValueError(
                f"a sum or product must run between integers, and {end} may not be one; declare "
                "its symbols with integer=True, or use sp.floor"
            )
    intervals = {
        symbol.xreplace(counts): (low.xreplace(counts), high.xreplace(counts))
        for symbol, (low, high, *_) in ranges.items()
    }
    for symbol, (low, high) in intervals.items():
        if not all(is_positive(margin, intervals) for margin in sign_margins(symbol, low, high)):
            raise sign_conflict(symbol, low, high)
    return expression.xreplace(counts), intervals, counts


def _counterexample(left: Any, right: Any, intervals: Intervals) -> tuple[Instance, str] | None:
    for values in points(sp.Tuple(left, right), intervals):
        a, b = value_at(left, values), value_at(right, values)
        if is_number(a) and is_number(b) and differ(a, b):
            shown = [side.evalf(20) for side in (a, b)]
            is_clear = all(side.is_real for side in shown) and float(shown[0]) != float(shown[1])
            if is_clear:
                failure = contrast(float(a), "≠", float(b), digits=6)
            else:
                failure = f"the sides differ by {(a - b).evalf(3, maxn=600)}"
            return {str(symbol): value for symbol, value in values.items()}, failure
    return None


def _off_the_poles(difference: Any, sides: tuple[Any, Any]) -> Any:
    """Without the cases, such as ρ = 1 of a geometric sum, in which a side divides by 0."""
    plain = sp.Tuple(*(side for side in sides if not side.has(sp.Piecewise, *OPERATIONS)))
    divisors = [power.base for power in plain.atoms(sp.Pow) if power.exp.is_negative]
    cases = (case for case in difference.atoms(sp.Eq) if case.lhs.is_Symbol)
    poles = [case for case in cases if any(d.subs(*case.args) == 0 for d in divisors)]
    return difference.xreplace(dict.fromkeys(poles, sp.false))


def _vanishes(difference: Any, intervals: Intervals) -> bool:
    if sp.simplify(difference) == 0:
        return True
    if sp.simplify(sp.factor(reparametrised(difference, intervals), deep=True)) == 0:
        return True
    if difference.has(sp.Max, sp.Min):
        # max(a, b) is (a + b + |a - b|)/2, and sympy knows more about absolute values.
        inside = reparametrised(difference, intervals).rewrite(sp.Max, sp.Min, sp.Abs)
        if sp.simplify(sp.factor(inside, deep=True)) == 0:
            return True
    # Cases such as an empty sum are settled for each small count, and then for all larger ones.
    counts = [s for s in difference.free_symbols if s.is_integer and s.is_nonnegative]
    if len(counts) != 1 or not difference.has(sp.Piecewise, sp.Max, sp.Min):
        return False
    (count,), beyond = counts, SMALL_CASES + sp.Dummy(integer=True, positive=True)
    cases = [*range(1 if count.is_positive else 0, SMALL_CASES + 1), beyond]
    return all(sp.simplify(difference.subs(count, case)) == 0 for case in cases)
