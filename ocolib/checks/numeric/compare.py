"""Judging the sides of a claim on one instance."""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._inputs import Array
from ..report import contrast

RTOL = 1e-9


class Undefined(Exception):
    """A side is NaN or infinite."""


@dataclass
class Link:
    """Two neighbouring sides, flattened, and how they compare entry by entry."""

    left: Array
    right: Array
    gaps: Array  # left - right, or its size for an equality
    ratios: Array  # for an equality, relative differences
    broken: NDArray[np.bool_]
    tied: NDArray[np.bool_]  # equal, within the allowances
    size: float  # of the largest entry of either side
    equal: bool
    exact: tuple[Any, Any] | None = None  # the sides as fractions, if they were compared so

    def forgive(self, entries: Any) -> None:
        """Count gaps that turned out to be rounding as ties."""
        self.broken[entries], self.tied[entries], self.gaps[entries] = False, True, 0
        agree = np.isclose(self.left[entries], self.right[entries], rtol=1e-3, atol=0)
        self.ratios[entries] = 0 if self.equal else np.where(agree, 1, 0)

    def failure(self, entry: int) -> str:
        relation = "≠" if self.equal else ">"
        if self.exact:
            return f"{self.exact[0][entry]} {relation} {self.exact[1][entry]}"
        return contrast(self.left[entry], relation, self.right[entry])


@dataclass(frozen=True)
class Comparison:
    equal: bool
    rtol: float
    atol: float

    def links(self, given: Any) -> list[Link]:
        """Each side against the next, and last the first against the last, if that is new."""
        values = as_sides(given)
        pairs = [(i, i + 1) for i in range(len(values) - 1)]
        pairs += [(0, len(values) - 1)] * (len(pairs) > 1)
        links = [self._compare(values[i], values[j]) for i, j in pairs]
        for link, (i, j) in zip(links, pairs):
            self._recompare_exactly(link, given[i], given[j])
        return links

    def _compare(self, left: Array, right: Array) -> Link:
        with np.errstate(all="ignore"):
            sizes, gaps = np.maximum(abs(left), abs(right)), left - right
            gaps = abs(gaps) if self.equal else gaps
            allowance = self.rtol * sizes + self.atol
            broken = gaps > allowance
            if self.equal:
                ratios = np.where(gaps > self.atol, gaps / sizes, 0)
            else:
                ratios = np.where(right > 0, left / right, np.where(left < 0, right / left, np.inf))
                ratios = np.where((left <= 0) & (right >= 0), 0, ratios)
                # Sides within the absolute allowance of zero say nothing of tightness.
                capped = np.where(sizes <= self.atol, 0, np.minimum(ratios, 1))
                ratios = np.where(broken, ratios, capped)
        gaps, tied = np.maximum(gaps, -1e300), abs(gaps) <= allowance
        return Link(left, right, gaps, ratios, broken, tied, float(sizes.max()), self.equal)

    def _recompare_exactly(self, link: Link, left: Any, right: Any) -> None:
        """Integers and fractions have no rounding to forgive, unless `rtol` is widened."""
        rational = _is_rational(left), _is_rational(right)
        both = all(rational) and self.rtol <= RTOL
        if not both and not (any(rational) and self.rtol < np.finfo(float).eps):
            return
        # Floats settle every entry but those that they show as close or as broken.
        unsure = link.broken | np.isclose(link.left, link.right, rtol=1e-8, atol=self.atol)
        if unsure.any():
            a, b = (np.broadcast_to(_fractions(side), link.left.shape) for side in (left, right))
            excess = abs(a - b) if self.equal else a - b
            link.broken, link.exact = excess > Fraction(self.atol), (a, b) if both else None


def _is_rational(side: Any) -> bool:
    if isinstance(side, float):
        return False
    array = np.asarray(side)
    if array.dtype.kind == "O":
        return all(isinstance(entry, Rational) for entry in array.flat)
    return array.dtype.kind in "iu"


def _fractions(side: Any) -> Any:
    def fraction(number: Any) -> Fraction:
        if isinstance(number, Rational):
            return Fraction(int(number.numerator), int(number.denominator))
        return Fraction(float(number))

    return np.array([fraction(number) for number in np.asarray(side, dtype=object).flat])


def _is_masked(side: Any) -> bool:
    if isinstance(side, list | tuple):
        return any(map(_is_masked, side))
    return isinstance(side, np.ma.MaskedArray) and bool(np.ma.is_masked(side))


def as_sides(given: Any) -> list[Array]:
    """The sides as flat arrays of one length."""
    if not isinstance(given, tuple | list | np.ndarray) or not np.iterable(given) or len(given) < 2:
        raise ValueError(f"sides must return (lhs, rhs) or a longer chain; got {given!r:.80}")
    values = []
    for number, side in enumerate(given, 1):
        if _is_masked(side):
            raise ValueError(f"side {number} has masked entries: fill them or leave them out")
        try:
            value = np.asarray(side)
            if value.dtype.kind not in "iufO" or side is None or value.size == 0:
                raise TypeError
            values.append(value.astype(float).squeeze())
        except (TypeError, ValueError, OverflowError):
            raise ValueError(
                f"side {number} must be a real number or array, within a float's range; "
                f"got {side!r:.80}"
            ) from None
        if not np.isfinite(values[-1]).all():
            raise Undefined(f"side {number} is NaN or infinite")
    shapes = {value.shape for value in values}
    if len(shapes - {()}) > 1:
        raise ValueError(f"the sides must have one shape; got {[np.shape(s) for s in given]}")
    labels = [[list(axis) for axis in side.axes] for side in given if hasattr(side, "axes")]
    if any(other != labels[0] for other in labels):
        raise ValueError(
            "the sides have different labels, or the same in another order: align them with "
            "reindex_like, or compare by position with to_numpy"
        )
    return [
        value.ravel() for value in (np.broadcast_arrays(*values) if len(shapes) > 1 else values)
    ]
