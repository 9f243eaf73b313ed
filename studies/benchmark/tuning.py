"""The same search for every selector, over its parameters and the salience curve's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bgswitch.agent.drives import Drives
from bgswitch.common.jit import Array
from bgswitch.common.parameters import Range, within
from bgswitch.selection import Circuit
from bgswitch.studies.benchmark.embodied import Contender, mean_well_being
from bgswitch.studies.benchmark.entrants import Entrant
from bgswitch.studies.benchmark.plan import Plan, Search, Use
from bgswitch.studies.evolution import evolve

# All as shares of a declared range. The search may leave it by half on either side.
BOUNDS, SPREAD, EDGE = (-0.5, 1.5), 0.3, 0.1


@dataclass(frozen=True)
class Tuning:
    values: dict[str, float]
    """Empty if nothing beat the defaults."""
    shares: Array
    """Where the search ended, in each range."""
    well_being: float


@dataclass(frozen=True)
class Space:
    spans: Mapping[str, tuple[Range, Range]]
    """Each searched key's declared range, and its limits."""

    @classmethod
    def of(cls, plan: Plan, entrant: Entrant) -> "Space":
        """Keys that could change nothing are left out: a forager moves by its gates alone."""
        found, left_out = {}, {*entrant.fixed, "selector.selected_at"}
        if not any(each.is_dangerous for each in plan.scenarios.values()):
            left_out.add("agent.caution")
        for table, kind in ("selector", type(entrant.selector)), ("agent", Drives):
            for name, span in kind.tuning_ranges().items():
                low, high = kind.bounds(name) or span
                saturates = issubclass(kind, Circuit) and name == "gain"
                found[f"{table}.{name}"] = span, (low, span[1] if saturates else high)
        return cls({key: found[key] for key in found if key not in left_out})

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
    untuned = Tuning({}, np.full(len(Space.of(plan, entrant).spans), 0.5), np.nan)
    return _improve(
        plan, entrant, untuned, [*plan.scenarios], plan.effort.search, Use.TUNING, number
    )


def specialise(plan: Plan, entrant: Entrant, tuned: Tuning, name: str, search: Search) -> Tuning:
    """Parameters for one scenario alone, starting from those for all."""
    return _improve(plan, entrant, tuned, [name], search, Use.SPECIALISING, 0)


def best_of(plan: Plan, entrant: Entrant, tunings: Sequence[Tuning]) -> Tuning:
    """The tuning that does best on further episodes, the same for each."""
    if len(tunings) == 1:
        return tunings[0]
    robots = [Contender(entrant.selector).but(each.values) for each in tunings]
    scores = mean_well_being(plan, plan.scenarios, robots, plan.effort.search.trials, Use.CHOOSING)
    return tunings[int(scores.argmax())]


def _improve(
    plan: Plan,
    entrant: Entrant,
    start: Tuning,
    names: Sequence[str],
    search: Search,
    use: Use,
    number: int,
) -> Tuning:
    """Every generation meets new arenas and seeds, and so does the last comparison."""
    space, untuned = Space.of(plan, entrant), Contender(entrant.selector)

    def rate(population: Array, generation: int) -> Array:
        robots = [untuned.but(space.values(shares)) for shares in population]
        seeds = -(-search.episodes // len(names))
        return mean_well_being(plan, names, robots, seeds, use, number, generation)

    shares, generations = start.shares, range(search.generations)
    if space.spans:
        seed = plan.seed * 1000 + number
        shares = evolve(rate, shares, SPREAD, search.candidates, generations, seed, BOUNDS)
    options = start.values, space.values(shares)
    robots = [untuned.but(values) for values in options]
    scores = mean_well_being(plan, names, robots, search.trials, use, number, len(generations))
    return Tuning(options[scores.argmax()], shares, float(scores.max()))
