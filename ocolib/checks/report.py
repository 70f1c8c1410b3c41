"""What a check returns, what it raises, and how both are shown."""

import html
import re
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

Instance = dict[str, Any]
MAX_PRINTED = 1000  # entries of an array in a counterexample
BRIEF = 60  # characters, beyond which the two sides of a counterexample are folded too
COLOURS = {"✓": "#009e73", "✗": "#d55e00"}
VACUOUS = "Vacuous here, so no evidence"


class ClaimError(AssertionError):
    """A claim failed.

    Attributes
    ----------
    instance : dict
        The counterexample, which ``sides(**error.instance)`` replays.
    link : int or None
        The link of the chain that broke, counted from 1.
    """

    def __init__(
        self, message: str, instance: Instance | None = None, link: int | None = None
    ) -> None:
        super().__init__(message)
        self.instance, self.link = instance or {}, link

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the caller's own lines, and none of the checker's."""
        frames = traceback.extract_tb(self.__traceback__)[1:]  # the first is IPython's
        own = [f for f in frames if not Path(f.filename).is_relative_to(Path(__file__).parent)]
        lines = [f"line {frame.lineno}: {frame.line}" for frame in own]
        return [*lines, f"{type(self).__name__}: {self}", *getattr(self, "__notes__", ())]


class UndefinedSide(ClaimError, ValueError):
    """A side was NaN or infinite. That fails a check, and it refutes nothing."""


class CannotTell(ClaimError):
    """The check can neither pass nor refute the claim. The message says why, and what to try."""


class Certified(float):
    """A bound proved by a rechecked dual solution. Arithmetic on it gives a plain float."""


@dataclass(frozen=True, eq=False)
class Report:
    """The verdict of a check that passed, or of a refutation that found its counterexample.

    A check that has a `what`, `claim` or `proof_of` names it in one line, and a notebook folds
    the rest behind that line.

    Attributes
    ----------
    refuted : bool
        Whether it holds a counterexample.
    evidence : str
        "symbolic", "exhaustive", "certified" or "sampled".
    instances : int
        How many were tried.
    worst_instance : dict or None
        The counterexample, or else the instance that came nearest to one.
    worst_sides : tuple
        The sides at that instance.
    worst_ratio : float or None
        The largest lhs/rhs over all links, or rhs/lhs where both are negative. It is 0 where 0
        lies between the sides.
    least_margin : float or None
        The smallest rhs - lhs, if `worst_ratio` is 0 and so says nothing of tightness.
    overall_ratio : float or None
        The largest ratio of the first side to the last.
    link_ratios : tuple of float
        The largest ratio of each link.
    worst_error : float or None
        The largest relative difference, which an equality has instead of ratios.
    variants_refuted : tuple of str
        The names of the variants that a sweep refuted.
    survivors : dict
        The variants that it did not refute, each with its reason.
    """

    refuted: bool
    evidence: str
    instances: int = 0
    worst_instance: Instance | None = None
    worst_sides: tuple[Any, ...] = ()
    worst_ratio: float | None = None
    overall_ratio: float | None = None
    link_ratios: tuple[float, ...] = ()
    worst_error: float | None = None
    note: str = ""
    variants_refuted: tuple[str, ...] = ()
    survivors: Mapping[str, str] = field(default_factory=dict)
    least_margin: float | None = None
    # How it is shown.
    verdict: str = "✓ Holds"
    subject: str = ""
    scope: str = ""
    place: str = ""
    overall_place: str = ""
    anchor: str = ""

    def __repr__(self) -> str:
        headline, details = self._lines()
        return "\n".join([headline, *details, *self._variants()])

    def _repr_html_(self) -> str:
        headline, details = self._lines()
        return verdict_box(
            headline,
            [*details, *self._variants()],
            is_open=not self.subject,
            anchor=self.anchor,
            passed=int(not self.refuted and self.verdict != VACUOUS),
            refuted=1 if self.refuted else len(self.variants_refuted),
        )

    def _lines(self) -> tuple[str, list[str]]:
        """The line that a page shows, and those that it folds. With no subject there is one."""
        verdict, *rest = filter(None, [*self._summary(), self._where()])
        if not self.subject:
            return " · ".join([verdict, *rest]), []
        is_formula = self.evidence == "symbolic" or len(self.note) > BRIEF
        shown = [] if self.refuted and is_formula else rest[:1]
        details = " · ".join(rest[len(shown) :])
        return " · ".join([f"{verdict}: {self.subject}", *shown]), [details] if details else []

    def _summary(self) -> list[str]:
        parts = ["✗ Refuted"] if self.refuted else [self.verdict, self.scope or self.evidence]
        if not self.refuted and self.evidence != "symbolic":
            parts[1] += f", {self.instances:,} instance{'' if self.instances == 1 else 's'}"
            if self.least_margin is not None:
                parts.append(f"least margin {self.least_margin:.6g}")
            elif self.worst_error is None:
                parts.append(f"worst ratio {self.worst_ratio:.6g}")
            elif self.worst_error:  # it is 0 also where every difference is within atol
                parts.append(f"largest relative difference {self.worst_error:.1e}")
            if len(self.link_ratios) > 1 and self.worst_ratio:
                parts.append("by link " + ", ".join(f"{r:.4g}" for r in self.link_ratios))
                parts.append(f"end to end {self.overall_ratio:.4g}")
        return [*parts, self.note] if self.note else parts

    def _where(self) -> str:
        if self.worst_instance and (self.refuted or self.worst_error is None):
            return f"at {self.place or describe(self.worst_instance, exact=self.refuted)}"
        return ""

    def _variants(self) -> list[str]:
        refuted = [f"Refuted: {'; '.join(self.variants_refuted)}"] if self.variants_refuted else []
        return refuted + [f"Not refuted: {name}. {why}" for name, why in self.survivors.items()]


def verdict_box(
    headline: str, details: Sequence[str], is_open: bool = False, anchor: str = "", **counts: int
) -> str:
    """HTML that shows the headline and folds the details. All of it is text, never markup.

    The book adds up the `counts` of the verdicts that it folds away.
    """
    verdict, rest = (html.escape(part) for part in re.split(r"(?=:| ·|$)", headline, maxsplit=1))
    line = f"<strong>{verdict}</strong>{rest}"
    if details:
        body = "".join(f"<div>{html.escape(detail)}</div>" for detail in details)
        line = (
            f'<details{" open" if is_open else ""}><summary style="cursor:pointer">{line}</summary>'
            f'<div style="font-size:.85em;opacity:.8">{body}</div></details>'
        )
    colour = COLOURS.get(headline[0], "#888888")
    attributes = {"id": anchor} | {f"data-{name}": count for name, count in counts.items()}
    # The two classes keep MathJax off text that holds a dollar sign or a backslash.
    return (
        '<div class="oco-report tex2jax_ignore mathjax_ignore"'
        + "".join(f' {name}="{value}"' for name, value in attributes.items() if value)
        + f' style="border-left:4px solid {colour};padding:.2em .7em;overflow-wrap:anywhere">'
        f"{line}</div>"
    )


def describe(instance: Instance, exact: bool = False, seeds: Mapping[str, int] = {}) -> str:
    """With `exact`, in enough digits to replay it. A sampled object is told by its seed."""
    parts = []
    for name, value in instance.items():
        text = _literal(value) if exact else None
        if text is None:
            text = _brief(value, 500 if exact and name not in seeds else 50)
            text += f" (drawn from default_rng({seeds[name]}))" if name in seeds else ""
        parts.append(f"{name} = {text}")
    return ", ".join(parts) or "the only instance"


def _literal(value: Any) -> str | None:
    """Python that gives the value back, if it is plain data of a printable size."""
    if isinstance(value, np.ndarray | np.generic):
        return _literal(value.tolist()) if value.size <= MAX_PRINTED else None
    if isinstance(value, float):
        return f"{value:g}" if float(f"{value:g}") == value else repr(float(value))
    if type(value) in (list, tuple) and len(value) <= MAX_PRINTED:
        entries = [text for text in map(_literal, value) if text is not None]
        if len(entries) < len(value):
            return None
        inner = ", ".join(entries)
        return f"[{inner}]" if type(value) is list else f"({inner}{',' * (len(value) == 1)})"
    if type(value) is dict and (pairs := _literal(list(value.items()))):
        return f"dict({pairs})"
    return repr(value) if isinstance(value, int | str | Fraction | None) else None


def contrast(left: float, relation: str, right: float, digits: int = 4) -> str:
    """Two numbers, with enough digits to tell them apart."""
    enough = (d for d in (digits, 8, 12, 17) if f"{left:.{d}g}" != f"{right:.{d}g}")
    digits = next(enough, 17)
    return f"{left:.{digits}g} {relation} {right:.{digits}g}"


def _brief(value: Any, limit: int = 50) -> str:
    if isinstance(value, float | np.floating):
        text = f"{value:.4g}"
        # Claims are often tightest just short of 1, and ρ = 0.99999 must not read as ρ = 1.
        return f"{value:.8g}" if text in ("1", "-1") else text
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and 0 < value.size <= 4:
        return "[" + ", ".join(map(_brief, value)) + "]" if value.ndim else f"{value:.4g}"
    if isinstance(value, np.ndarray):
        return f"array({'×'.join(map(str, value.shape))})"
    text = str(getattr(value, "__name__", value))
    return text if len(text) <= limit and " at 0x" not in text else type(value).__name__
