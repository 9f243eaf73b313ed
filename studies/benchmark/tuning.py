"""The same search for every selector, over its parameters and the salience curve's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from scipy.special import stdtrit

from bgswitch.common.jit import Array
from bgswitch.common.parameters import Range, within
from bgswitch.selection import Circuit
from bgswitch.studies.benchmark.embodied import Contender, mean_well_being
from bgswitch.studies.benchmark.entrants import Entrant
from bgswitch.studies.benchmark.plan import Plan, Search, Use
from bgswitch.studies.evolution import evolve

# All as shares of a declared range. The search may leave it by half on either side.
BOUNDS, EDGE = (-0.5, 1.5), 0.1
BROAD, CLOSE = 0.3, 0.1  # the first spread of a population


@dataclass(frozen=True)
class Tuning:
    values: dict[str, float]
    """Empty if nothing beat the defaults."""
    shares: Array
    """Where the search ended, in each range."""


@dataclass(frozen=True)
class Space:
    spans: Mapping[str, tuple[Range, Range]]
    """Each searched key's declared range, and its limits."""
    tables: Mapping[str, Any]
    """The selector and the curve, before tuning."""

    @classmethod
    def of(cls, plan: Plan, entrant: Entrant) -> "Space":
        """Keys that could change nothing are left out: a forager moves by its gates alone."""
        found, left_out = {}, {*entrant.fixed, "selector.selected_at"}
        if not any(each.is_dangerous for each in plan.scenarios.values()):
            left_out.add("agent.caution")
        tables: dict[str, Any] = {
            "selector": entrant.selector,
            "agent": next(iter(plan.scenarios.values())).agent,
        }
        for table, part in tables.items():
            for name, span in part.tuning_ranges().items():
                low, high = part.bounds(name) or span
                saturates = isinstance(part, Circuit) and name == "gain"
                found[f"{table}.{name}"] = span, (low, span[1] if saturates else high)
        return cls({key: found[key] for key in found if key not in left_out}, tables)

    def before(self, key: str) -> Any:
        table, _, name = key.partition(".")
        return getattr(self.tables[table], name)

    def start(self) -> Array:
        """The shares of the values before tuning, as near as the ranges allow."""
        grid = np.linspace(0, 1, 101)
        spans = self.spans.items()
        return np.array(
            [np.interp(self.before(k) or 0, within(s, grid), grid) for k, (s, _) in spans]
        )

    def values(self, shares: Array | float) -> dict[str, float]:
        pairs = zip(self.spans.items(), np.broadcast_to(shares, len(self.spans)), strict=True)
        return {key: float(within(span, share, limits)) for (key, (span, limits)), share in pairs}

    def at_edge(self, tuning: Tuning) -> list[str]:
        """The keys that ended near an end of the search that is not their limit."""
        ends = [(end, self.values(end)) for end in BOUNDS]
        return [
            key
            for key, share in zip(tuning.values, tuning.shares, strict=False)
            if any(
                abs(share - end) < EDGE and at[key] not in self.spans[key][1] for end, at in ends
            )
        ]


def tune_for_all(plan: Plan, entrant: Entrant, number: int) -> Tuning:
    """One set of parameters for all the scenarios."""
    untuned = Tuning({}, Space.of(plan, entrant).start())
    return _improve(
        plan, entrant, untuned, [*plan.scenarios], plan.effort.search, Use.TUNING, number
    )


def specialise(plan: Plan, entrant: Entrant, tuned: Tuning, name: str, search: Search) -> Tuning:
    """Parameters for one scenario alone, starting from those for all."""
    return _improve(plan, entrant, tuned, [name], search, Use.SPECIALISING, 0)


def best_first(plan: Plan, entrant: Entrant, tunings: Sequence[Tuning]) -> list[Tuning]:
    """By further training episodes, the same for each. The first is the entrant's tuning."""
    if len(tunings) == 1:
        return list(tunings)
    robots = [Contender(entrant.selector).but(each.values) for each in tunings]
    scores = mean_well_being(plan, plan.scenarios, robots, plan.effort.search.trials, Use.CHOOSING)
    return [tunings[index] for index in np.argsort(-scores, kind="stable").tolist()]


def luck(scores: Array) -> float:
    """Half of a 95% interval for what tuning anew would score, from each search's, best first.

    The SD is the bootstrap's: of the best of as many searches, drawn with replacement.
    """
    if (size := len(scores)) == 1:
        return 0.0
    chances = -np.diff(np.linspace(1, 0, size + 1) ** size)
    return float(stdtrit(size - 1, 0.975) * np.sqrt(chances @ (scores - chances @ scores) ** 2))


def _improve(
    plan: Plan,
    entrant: Entrant,
    start: Tuning,
    names: Sequence[str],
    search: Search,
    use: Use,
    number: int,
) -> Tuning:
    """Search broadly, scan each parameter, search closely, and keep the best that this passed.

    Every round meets new arenas and seeds.
    """
    space, untuned, rounds = Space.of(plan, entrant), Contender(entrant.selector), count()

    def rate(options: Iterable[Mapping[str, float]], seeds: int) -> Array:
        robots = [untuned.but(values) for values in options]
        return mean_well_being(plan, names, robots, seeds, use, number, next(rounds))

    def rate_shares(population: Array) -> Array:
        return rate(map(space.values, population), -(-search.episodes // len(names)))

    def evolved(centre: Array, spread: float, generations: int) -> Array:
        seed = plan.seed * 1000 + number
        return evolve(rate_shares, centre, spread, search.candidates, generations, seed, BOUNDS)

    passed = [evolved(start.shares, BROAD, search.broad)] if space.spans else []
    if passed and len(scan := _scan(passed[0], search.scanned)):
        passed.append(scan[rate_shares(scan).argmax()])
        passed.append(evolved(passed[-1], CLOSE, search.close))
    options = [(start.values, start.shares), *((space.values(each), each) for each in passed)]
    scores = rate([values for values, _ in options], search.trials)
    return Tuning(*options[int(scores.argmax())])


def _scan(centre: Array, size: int) -> Array:
    """A narrow ridge, which a broad population misses, often lies along one parameter."""
    keys, points = len(centre), size // len(centre)
    scan = np.tile(centre, (keys, points, 1))
    scan[range(keys), :, range(keys)] = np.linspace(0, 1, points)
    return scan.reshape(-1, keys)
