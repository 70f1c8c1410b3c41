"""Choosing where to climb from, and which climbs deserve the evaluations."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator

import numpy as np

from ..._inputs import Array
from .compare import Link
from .local_search import Climb
from .space import Point, Space

STARTS = 3  # for each entry
MAX_ENTRIES = 24  # of one link, that get climbs of their own
OVERTIME = 30  # how many budgets a search may spend while it closes in on a violation
MAX_GRADIENT = 1000  # entries, beyond which one gradient is too costly to plan for

Start = tuple[float, int, Point]  # a height, the entry that has it, and where


class Survey:
    """How high each entry of one link came on the sampled points, by one measure.

    Gaps do not depend on how a claim is arranged, and ratios do not depend on its scale, so the
    search follows both. Ties are left out: what is always tight would hide the rest.
    """

    def __init__(self, link: int, by_ratio: bool) -> None:
        self.link, self.by_ratio = link, by_ratio
        self.points: list[Point] = []
        # The points are dealt into rows, and the best of each row is a start.
        self.best = np.empty((STARTS, 0))
        self.where = np.empty((STARTS, 0), int)
        self.worst = np.empty(0)
        self.untied = np.empty(0, bool)  # at some point
        self.by_case: dict[Hashable, Start] = {}

    def heights(self, links: list[Link]) -> Array:
        """A violation begins at height 0. Rounding errors count as 0, so that none is climbed."""
        link = links[self.link]
        with np.errstate(divide="ignore"):
            return np.where(link.broken, 0, np.log(link.ratios) if self.by_ratio else link.gaps)

    def add(self, point: Point, links: list[Link], cases: list[Hashable]) -> None:
        heights = self.heights(links)
        if (more := len(heights) - len(self.worst)) > 0:
            self.best = np.pad(self.best, [(0, 0), (0, more)], constant_values=-np.inf)
            self.where = np.pad(self.where, [(0, 0), (0, more)])
            self.worst = np.pad(self.worst, (0, more), constant_values=np.inf)
            self.untied = np.pad(self.untied, (0, more))
        row, size = len(self.points) % STARTS, len(heights)
        self.worst[:size] = np.minimum(self.worst[:size], heights)
        self.untied[:size] |= ~links[self.link].tied
        heights = np.where(links[self.link].tied, -np.inf, heights)
        better = np.flatnonzero(heights > self.best[row, :size])
        self.best[row, better], self.where[row, better] = heights[better], len(self.points)
        self.points.append(point)
        for case in cases:
            if heights.max() > self.by_case.get(case, (-np.inf,))[0]:
                self.by_case[case] = heights.max(), int(heights.argmax()), point

    def starts(self) -> Iterator[Start]:
        """The best start of each entry first, and the likeliest entries in front."""
        top = self.best.max(axis=0)
        with np.errstate(all="ignore"):
            spread = top - self.worst
            promise = top if self.by_ratio else top / spread
        varying = np.flatnonzero(spread > 1e-12 * abs(top))
        entries = varying[np.argsort(-promise[varying], kind="stable")][:MAX_ENTRIES]
        for rank, entry in itertools.product(range(STARTS), entries):
            row = np.argsort(-self.best[:, entry])[rank]
            if np.isfinite(self.best[row, entry]):
                yield self.best[row, entry], entry, self.points[self.where[row, entry]]

    def start_at(self, point: Point, links: list[Link]) -> Start:
        """A given instance may well be tight, so only an entry that always is gets left out."""
        heights = self.heights(links)[: len(self.worst)]
        heights = np.where(self.untied[: len(heights)], heights, -np.inf)
        return heights.max(), int(heights.argmax()), point


class Search:
    """Samples the space, and climbs from the best samples, the given instances and each choice."""

    def __init__(
        self, space: Space, evaluate: Callable[[Point], list[Link]], rng: np.random.Generator
    ) -> None:
        self.space, self.evaluate, self.rng = space, evaluate, rng
        self.surveys: list[Survey] = []

    def sample(self, trials: int) -> None:
        choices = self.space.choices
        for point in self.space.samples(trials, self.rng):
            links = self.evaluate(point)
            measures = (False,) if links[0].equal else (True, False)
            self.surveys = self.surveys or [
                Survey(i, m) for m in measures for i in range(len(links))
            ]
            # A case is a combination of choices or, if those are many, one choice of one list.
            cases: list[Hashable] = [(name, point[name]) for name in choices]
            if cases and self.space.combinations <= trials // 4:
                cases = [tuple(cases)]
            for survey in self.surveys:
                survey.add(point, links, cases if self.space.size else [])

    def climb(self, given: list[Point], budget: int, is_limit: bool) -> bool:
        """Climb towards a violation, and say whether it ended while still closing in on one."""
        size, surveys = self.space.size, self.surveys
        turn = max(50, 4 * (size + 1) if size <= MAX_GRADIENT else budget // 2)
        rounds = itertools.zip_longest(*(survey.starts() for survey in surveys))
        best = [self._climb(s, start) for row in rounds for s, start in zip(surveys, row) if start]
        # The given instances get a share, and so do the choices, if it pays for a step uphill.
        share = budget // 6 if is_limit else max(budget, 2 * turn)
        share = share if share > 2 * (size + 1) else 0
        located = filter(None, map(self.space.locate, given))
        tried = [(p, self.evaluate(p)) for p in itertools.islice(located, share // 4)]
        spent = len(tried)
        climbs = self._for_each([{s: s.start_at(*pair) for s in surveys} for pair in tried])
        spent += self._share(climbs, turn, 0, share - spent)

        cases = dict.fromkeys(case for survey in surveys for case in survey.by_case)
        climbs = self._for_each([{s: s.by_case.get(case) for s in surveys} for case in cases])
        spent += self._share(climbs, min(turn, 3 * (size + 1)), 0, share if is_limit else 2 * share)

        if is_limit:
            budget -= spent
            best = best[: max(budget // (2 * turn), len(surveys))]
            self._share(best, min(turn, max(1, budget // (len(best) + 1))), budget, budget)
        else:
            best = best[: max(budget // (2 * turn), sum(min(4, len(s.worst)) for s in surveys))]
            self._share(best, turn, budget, OVERTIME * max(budget, turn))
            self._share(self._at_fixed_size(best), turn, 0, OVERTIME * max(budget, turn))
        # The first turn of a climb from a poor start nearly always gains much.
        return bool(size) and any(climb.is_closing_in and climb.turns > 1 for climb in best)

    def _share(self, climbs: list[Climb], turn: int, budget: int, limit: int) -> int:
        """Give each climb a turn, and the best more. Past `budget`, only those closing in go on."""
        spent = 0
        for climb in climbs:
            if spent < limit * (1 if budget else 0.7):
                spent += climb.advance(min(turn, limit - spent), self.rng)
        while spent < limit:
            active = [c for c in climbs if c.is_closing_in or spent < budget and not c.is_finished]
            if not active:
                break
            climb = max(active, key=lambda c: (c.is_closing_in, c.progress / c.turns, -c.turns))
            allowed = (limit if climb.is_closing_in else budget) - spent
            spent += climb.advance(min(turn * 2 ** min(climb.turns, 4), allowed), self.rng)
        return spent

    def _at_fixed_size(self, climbs: list[Climb]) -> list[Climb]:
        """A gap often closes just because every argument shrinks. Such a climb starts again."""
        space = self.space
        is_linear = sum(i.size for i in space.intervals.values() if not i.log) > 1
        shrunk = [c for c in climbs if is_linear and space.extent(c.point) < 0.01 * space.size]
        if not shrunk:
            return []

        def score(point: Point) -> float:
            return shrunk[-1].score(space.resized(point))

        start = shrunk[-1].point | {
            n: i.from_unit(self.rng.random(i.size)) for n, i in space.intervals.items()
        }
        return [Climb(space, score, start, score(start))]

    def _for_each(self, groups: list[dict[Survey, Start | None]]) -> list[Climb]:
        """For each group of starts, a climb on each link: by its ratio, or else by its gap."""
        climbs = {}
        for number, starts in enumerate(groups):
            for survey, start in reversed(starts.items()):
                if start and np.isfinite(start[0]):
                    climbs[number, survey.link] = self._climb(survey, start)
        return sorted(climbs.values(), key=lambda climb: -climb.height)

    def _climb(self, survey: Survey, start: Start) -> Climb:
        height, entry, point = start

        def score(point: Point) -> float:
            heights = survey.heights(self.evaluate(point))
            return float(heights[entry]) if entry < len(heights) else -math.inf

        return Climb(self.space, score, point, float(height))
