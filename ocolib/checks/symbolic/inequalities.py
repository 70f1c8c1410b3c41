"""Deciding polynomial, rational and radical inequalities, through z3."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import sympy as sp

from ..ledger import Filing
from ..report import CannotTell, ClaimError, Report, describe
from .guard import as_seconds, guarded
from .parse import Ranges, exact, read_ranges, sign_conflict, sign_margins
from .smt import Translation, all_of


def prove(
    relation: Any,
    over: Ranges = None,
    *,
    timeout: float = 20,
    claim: str | None = None,
    proof_of: str | None = None,
    what: str | None = None,
) -> Report:
    """Prove a relation for all real values of its symbols, with the solver z3.

    Parameters
    ----------
    relation : sympy relation
        Such as `a <= b` or `sp.Eq(a, b)`, or several joined by `And`, `Or`, `Not` and `Implies`.
        The sides may hold +, ×, /, rational powers, `Abs`, `sign`, `floor`, `ceiling`, `Min`,
        `Max` and `Piecewise`.
    over : dict, optional
        A closed interval `(low, high)` for some symbols, keyed by the symbol or its name. An end
        may be infinite, or hold other symbols. For open ends give a sympy `Interval`. A symbol's
        assumptions count too, so `positive=True` leaves out 0.
    timeout : float
        The seconds after which z3 is stopped.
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
        If the relation is false or undefined somewhere. Its `instance` holds exact values there.
    CannotTell
        If z3 gives up, or runs out of time.

    Examples
    --------
    >>> import ocolib as oco
    >>> import sympy as sp
    >>> x = sp.Symbol("x", real=True)
    >>> oco.prove(sp.sqrt(1 + x) <= 1 + x / 2, over={"x": (-1, sp.oo)})
    ✓ Proved · symbolic
    """
    filing, seconds = Filing(claim, proof_of, what=what), as_seconds(timeout)
    if not isinstance(relation, sp.logic.boolalg.Boolean) or relation.is_Symbol:
        raise ValueError(
            "relation must be a sympy relation, such as x <= 1 or sp.Eq(a, b), since == gives a "
            f"plain bool; got {relation!r:.80}"
        )
    relation = exact(relation, "relation")
    ranges, smt = read_ranges(over, relation), Translation()
    truth = smt.statement(relation)
    hypothesis = smt.statement(relation.args[0] if isinstance(relation, sp.Implies) else sp.true)
    inside = all_of(*(smt.statement(r.condition(symbol)).true for symbol, r in ranges.items()))
    # Where a range has symbols at its ends, only z3 can tell whether it keeps the assumed sign.
    crossings = [
        (symbol, smt.statement(margin < 0).true)
        for symbol, (low, high, *_) in ranges.items()
        for margin in sign_margins(symbol, low, high)
    ]
    named_falsity = f"(declare-const is_false Bool) (assert (= is_false {truth.false}))"
    *conflicts, example, counterexample = _solve(
        [
            *(smt.problem(inside, hypothesis.true, crossing) for _, crossing in crossings),
            smt.problem(inside, hypothesis.true),
            smt.problem(inside, f"(not {truth.true})") + named_falsity,
        ],
        relation,
        seconds,
    )
    for (symbol, _), conflict in zip(crossings, conflicts):
        if isinstance(conflict, dict):
            raise sign_conflict(symbol, *ranges[symbol][:2])
    if isinstance(counterexample, dict):
        raise guarded(lambda: _failure(relation, smt, counterexample), seconds)
    for answer in counterexample, example, *conflicts:
        if isinstance(answer, str):
            raise CannotTell(f"z3 cannot decide {relation}: {answer}")
    if example is None:
        raise ValueError("no values meet over, the symbols' assumptions and the hypothesis")
    return filing.record(Report(refuted=False, evidence="symbolic", verdict="✓ Proved"))


def _solve(problems: list[str], relation: Any, seconds: float) -> list[Any]:
    if find_spec("z3") is None:
        raise ImportError("prove needs z3: pip install z3-solver")
    command = [sys.executable, "-P", str(Path(__file__).with_name("z3_process.py")), str(seconds)]
    try:
        run = subprocess.run(
            command, input=json.dumps(problems), capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise CannotTell(f"z3 cannot decide {relation} within {seconds:g} s") from None
    if run.returncode:
        raise RuntimeError(f"z3 stopped with code {run.returncode}: {run.stderr[-500:]}")
    return json.loads(run.stdout)


def _failure(relation: Any, smt: Translation, model: dict[str, Any]) -> ClaimError:
    instance = {}
    for symbol in sorted((key for key in smt.variables if isinstance(key, sp.Symbol)), key=str):
        value = model.get(smt.variables[symbol], "0")  # z3 omits one whose value does not matter
        if isinstance(value, str):
            value = sp.Rational(value)
        else:
            value = sp.rootof(sp.Poly(map(sp.Rational, value[0]), sp.Symbol("t")), value[1])
        if sp.check_assumptions(value, symbol) is False:  # as for prime or rational
            return CannotTell(f"z3 cannot decide {relation}: it misses what {symbol} assumes")
        instance[str(symbol)] = value
    fault = "fails" if model["is_false"] else "is undefined"
    return ClaimError(f"{relation} {fault} at {describe(instance, exact=True)}", instance)
