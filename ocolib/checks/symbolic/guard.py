"""sympy has no time limit, and signals that it is stuck by many kinds of exception."""

from collections.abc import Callable

import mpmath

from ..._inputs import as_real
from ..report import CannotTell, ClaimError
from ..time_limit import OutOfTime, Result, within


def as_seconds(timeout: float) -> float:
    return as_real(timeout, "timeout", above=0, below=1e6)


def guarded(work: Callable[[], Result], timeout: float) -> Result:
    """Do the work. Raise `CannotTell` if sympy fails, or computes for `timeout` seconds."""
    seconds = as_seconds(timeout)
    try:
        with mpmath.workprec(mpmath.mp.prec):  # an interruption could leave it changed
            return within(seconds, work)
    except OutOfTime:
        raise CannotTell(
            f"sympy has not finished after {timeout:g} s; split the claim into smaller ones, or "
            "raise timeout"
        ) from None
    except ClaimError:
        raise
    except Exception as error:
        raise CannotTell(f"sympy fails on this claim, with {error!r:.200}") from error
