"""Trying a claim on given instances, on samples and along climbs, and reporting the verdict."""

import math
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple, TypedDict

from ..._inputs import as_count, as_instance, as_real
from ..report import CannotTell, Certified, Instance, Report, UndefinedSide, describe
from . import calls
from .compare import RTOL, Comparison, Link, Undefined
from .directed import with_constants_towards
from .rounding import Build, Probe, Rounding
from .space import Given, Point, Space, deepened
from .starts import Search

Over = Mapping[str, Any] | None


class Options(TypedDict, total=False):
    instances: Iterable[Instance]
    trials: int
    search: int
    seed: int
    rtol: float
    atol: float
    claim: str
    proof_of: str
    covers: str
    vacuous: bool
    what: str


class Plan:
    """The checked options of a check, and the function that it evaluates.

    Runners that share a plan meet the same instances. With `remember` they share the results too.
    """

    def __init__(
        self, function: calls.Sides, over: Over, options: Options, remember: bool = False
    ) -> None:
        if unknown := options.keys() - Options.__annotations__:
            raise ValueError(
                f"unknown option {min(unknown)!r}; use {', '.join(Options.__annotations__)}"
            )
        self.function, self.space = function, Space({} if over is None else over)
        self.rtol = as_real(options.get("rtol", RTOL), "rtol", at_least=0, below=1)
        self.atol = as_real(options.get("atol", 0), "atol", at_least=0)
        self.trials = as_count(options.get("trials", 300), "trials", at_most=10**7)
        self.seed = as_count(options.get("seed", 0), "seed", at_least=0)
        budget = options.get("search", 2 * self.trials)
        self.budget = as_count(budget, "search", at_least=0, at_most=10**8)
        self.is_limited = "search" in options
        known = as_instance(options.get("instances", ()), "instances", Iterable, "a list of dicts")
        self.given = [_as_point(instance) for instance in known]
        self.remember = remember
        self.subject = f"“{options['what']}”" if options.get("what") else "the claim"
        self.results: dict[Hashable, Any] = {}
        self.slowest = 0.0  # evaluation, in seconds

    def result(self, key: Hashable, build: Build) -> Any:
        if key in self.results:
            return self.results[key]
        start = time.perf_counter()
        result = calls.call(self.function, build())
        self.slowest = max(self.slowest, time.perf_counter() - start)
        if self.remember:
            self.results[key] = result
        return result


def _as_point(instance: Any) -> Point:
    if not isinstance(instance, Mapping):
        raise ValueError(f"instances must be a list of dicts; it holds {instance!r:.80}")
    # Copied at once, since a generator may reuse its dict.
    return {name: Given(calls.fresh(value)) for name, value in instance.items()}


class Violation(NamedTuple):
    point: Point
    links: list[Link]
    link: int
    entry: int


class _Found(Exception):
    pass


class Runner:
    """Looks for a counterexample, and remembers the nearest thing to one.

    `to_sides` turns a result of the plan's function into the sides to compare.
    """

    def __init__(
        self, plan: Plan, equal: bool, to_sides: Callable[[Any], Any] = lambda result: result
    ) -> None:
        self.plan, self.space, self.to_sides = plan, plan.space, to_sides
        self.compare = Comparison(equal, plan.rtol, plan.atol)
        self.trials, self.rng = deepened(plan.trials, plan.seed)
        self.count, self.certified, self.unfinished = 0, not equal, False
        self.peaks: list[float] = []  # each link's largest ratio, then that of the two ends
        self.closest = (-math.inf, -math.inf)  # the largest ratio, and if that is 0 the largest gap
        self.roundings: list[Rounding] = []  # of each link
        self.build_worst: Build = dict
        self.build_overall: Build = dict
        self.worst_sides: tuple[Any, ...] = ()
        self.violation: Violation | None = None
        self._towards = cache(partial(with_constants_towards, plan.function))

    def run(self) -> Report:
        """The verdict. It raises `CannotTell` if that depends on rounding."""
        if self.finds_counterexample():
            return self._refutation()
        for number, rounding in enumerate(self.roundings, 1):
            if undecided := rounding.undecided():
                gap, build = undecided
                raise CannotTell(
                    f"cannot tell whether {self.plan.subject} holds: it fails by {gap:.2g} at "
                    f"{describe(build(), exact=True)}, but rounding in the sides can explain that. "
                    "So this ClaimError is no counterexample. Rewrite the sides so that nothing "
                    "cancels (np.log1p, np.expm1, fractions), narrow the ranges, or give an atol "
                    "that is too small to matter",
                    build(),
                    number,
                )
        return self._report()

    def finds_counterexample(self) -> bool:
        plan, space = self.plan, self.space
        with suppress(_Found):  # which also ends scipy's optimisers
            for point in plan.given or ([] if space.names else [{}]):
                self._try(point)
            if not space.is_enumerable(self.trials):
                search = Search(space, self._try, self.rng)
                search.sample(self.trials)
                if plan.budget:
                    self.unfinished = search.climb(plan.given, plan.budget, plan.is_limited)
            elif space.names:
                for point in space.all_choices():
                    self._try(point)
        return self.violation is not None

    def _try(self, point: Point) -> list[Link]:
        """Judge one instance. Its links come back, unless it is a counterexample."""
        key = self.space.key(point) if self.plan.remember else None
        build: Build = partial(self.space.instance, point)
        if key not in self.plan.results:
            build = self._without_overflow(build)
        sides = self.to_sides(self.plan.result(key, build))
        try:
            links = self.compare.links(sides)
        except Undefined as error:
            raise UndefinedSide(f"{error} at {describe(build(), exact=True)}", build()) from None
        if self.count and len(links) != len(self.peaks):
            raise ValueError("sides must return the same number of sides on every instance")
        neighbours = links[: len(sides) - 1]
        self.roundings = self.roundings or [Rounding(self.space.intervals) for _ in neighbours]
        for number, (link, rounding) in enumerate(zip(neighbours, self.roundings)):
            if link.broken.any():
                rounding.heed_dtypes([sides[number], sides[number + 1], build()])
            entry = rounding.violation(link, partial(self._probe, number), build, self.plan.slowest)
            if entry is not None:
                self._tally(sides, links, build)
                self.violation = Violation(point, links, number, entry)
                self.build_worst, self.worst_sides = build, tuple(sides)
                raise _Found
        if len(links) > 1 and links[-1].broken.any():
            links[-1].forgive(links[-1].broken.copy())  # the ends follow from the links
        self._tally(sides, links, build)
        return neighbours

    def _sides(self, **instance: Any) -> Any:
        return self.to_sides(self.plan.function(**instance))

    def _probe(self, number: int, entry: int) -> Probe:
        def probe(instance: Instance, way: float = 0) -> tuple[float, float]:
            function = self._towards(way) if way else self.plan.function
            sides = calls.try_call(lambda **at: self.to_sides(function(**at)), instance)
            if sides is None or len(sides) < number + 2 or len(sides[0]) <= entry:
                return math.nan, math.nan
            return float(sides[number][entry]), float(sides[number + 1][entry])

        return probe

    def _without_overflow(self, build: Build) -> Build:
        may_wrap = self.space.may_hold_arrays or self.plan.given
        if not may_wrap or not calls.holds_integer_array(build()):
            return build
        kind = calls.wider_type(self._sides, build)
        return build if kind is None else lambda: calls.widened(build(), kind)

    def _tally(self, sides: Any, links: list[Link], build: Build) -> None:
        ratios = [float(link.ratios.max()) for link in links]
        own = len(sides) - 1
        ratio = max(ratios[:own])
        closeness = ratio, 0.0 if ratio else max(float(link.gaps.max()) for link in links[:own])
        if closeness > self.closest:
            self.closest, self.build_worst, self.worst_sides = closeness, build, tuple(sides)
        if not self.count or ratios[-1] > self.peaks[-1]:
            self.build_overall = build
        self.peaks = list(map(max, ratios, self.peaks or ratios))
        self.certified &= isinstance(sides[0], Certified)
        self.count += 1

    def _refutation(self) -> Report:
        """Word the counterexample, in short numbers if those break the claim as clearly."""
        assert self.violation
        point, links, number, entry = self.violation
        is_given = any(point is given for given in self.plan.given)
        for digits in (4, 8) if self.space.intervals and not is_given else ():
            short = self.space.shortened(point, digits)
            build = self._without_overflow(partial(self.space.instance, short))
            with suppress(Exception):  # the sides need not be defined at the shorter numbers
                short_links = self.compare.links(sides := self._sides(**build()))
                link, gap = short_links[number], links[number].gaps[entry]
                if link.broken[entry] and 0.8 * gap < link.gaps[entry] < 1.25 * gap:
                    links, self.build_worst, self.worst_sides = short_links, build, tuple(sides)
                    break
        failure = links[number].failure(entry)
        if len(self.roundings) > 1:
            failure = f"link {number + 1} of {len(self.roundings)} breaks: {failure}"
        seeds = {n: point[n] for n in self.space.samplers if isinstance(point.get(n), int)}
        return self._report(failure, describe(self.build_worst(), exact=True, seeds=seeds))

    def _report(self, failure: str = "", place: str = "") -> Report:
        compare, space = self.compare, self.space
        is_listed = space.is_enumerable(self.trials)
        evidence = "exhaustive" if is_listed and space.names else "sampled"
        notes = []
        if compare.rtol != RTOL:
            notes.append(f"rtol {compare.rtol:g}")
        if compare.atol:
            notes.append(f"atol {compare.atol:g}")
        if forgiven := [gap for r in self.roundings for gap, _ in r.forgiven.values()]:
            notes.append(f"gaps up to {max(forgiven):.0e} were rounding")
        if self.unfinished:
            notes.append("the search ended while still climbing")
        own = self.peaks[: len(self.roundings)]
        return Report(
            refuted=self.violation is not None,
            evidence="certified" if self.certified and is_listed else evidence,
            instances=self.count,
            worst_instance=self.build_worst(),
            worst_sides=self.worst_sides,
            worst_ratio=None if compare.equal else max(own),
            least_margin=None if compare.equal or max(own) else max(0.0, -self.closest[1]),
            overall_ratio=None if compare.equal else self.peaks[-1],
            link_ratios=() if compare.equal else tuple(own),
            worst_error=max(own) if compare.equal else None,
            note=failure or ", ".join(notes),
            place=place,
            overall_place=describe(self.build_overall()),
        )
