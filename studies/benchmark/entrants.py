"""The selectors that take part, and the variants that say what their parts add."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bgswitch.common.parameters import Range
from bgswitch.scenarios.settings import own_settings
from bgswitch.selection import (
    Accumulating,
    Circuit,
    Link,
    Nucleus,
    Selector,
    find_selector,
    make_selector,
    selector_names,
)
from bgswitch.selection.models.basal_ganglia_contrast import BID, COMPETITION, BasalGangliaContrast

CONTRAST = BasalGangliaContrast.name
STAGE_ALONE, NO_FEEDBACK, BLIND = (
    "contrast: stage alone",
    "contrast: no feedback",
    "feed until empty",
)
UNTIL_EMPTY = make_selector(
    "state-machine", start_at=0.1, stop_share=0.2, flee_at=0.95, calm_share=0.99
)
"""It ignores how large a need is, once it has begun on it."""


class StageAlone(Circuit):
    """The contrast circuit's stage of competition, whose output opens the gates directly."""

    name = "stage-alone"
    main_parameter = "competition"
    nuclei = (BID, Nucleus("gpi", threshold=-0.2, tau=BID.tau))
    links = (*COMPETITION, Link("bid", "gpi", -1.0, tune=(0.3, 2)))

    @classmethod
    def tuning_ranges(cls) -> dict[str, Range]:
        return {key: span for key, span in super().tuning_ranges().items() if key != "dopamine"}


@dataclass(frozen=True)
class Entrant:
    label: str
    selector: Selector
    fixed: tuple[str, ...] = ()
    """The keys that tuning leaves alone: those that `--set` gave, or that make it a variant."""
    is_variant: bool = False


VARIANTS = (
    Entrant(
        STAGE_ALONE,
        StageAlone(input_noise=BasalGangliaContrast().input_noise, learning_rule="delta"),
        (),
        True,
    ),
    Entrant(NO_FEEDBACK, BasalGangliaContrast(vl_to_bid=0), ("selector.vl_to_bid",), True),  # type: ignore[call-arg]
    Entrant(BLIND, UNTIL_EMPTY, ("selector.start_at", "selector.stop_share"), True),
)


def make_entrants(wanted: Sequence[str | Selector], settings: Mapping[str, Any]) -> list[Entrant]:
    """By default, every selector and the variants.

    An accumulating selector enters under both rules for what follows a choice.
    """
    selectors, bases = [find_selector(each) for each in wanted or selector_names()], []
    for number, given in enumerate(selectors):
        namesakes = sum(other.name == given.name for other in selectors[:number])
        bases.append(Entrant(given.name + (f" #{namesakes + 1}" if namesakes else ""), given))
    entrants = []
    for base in *bases, *(() if wanted else VARIANTS):
        own = own_settings(settings, base.selector, selectors)
        own = {key: own[key] for key in own if key not in base.fixed}
        values = {
            k.removeprefix("selector."): v for k, v in own.items() if k.startswith("selector.")
        }
        selector = base.selector.parse({**dict(base.selector), **values}, "selector.")
        fixed = *base.fixed, *given_keys(own)
        if isinstance(selector, Accumulating) and "after_choice" not in values:
            entrants.append(Entrant(base.label, selector.but(after_choice="reset"), fixed))
            entrants.append(
                Entrant(f"{base.label} (keep)", selector.but(after_choice="keep"), fixed)
            )
        else:
            entrants.append(Entrant(base.label, selector, fixed, base.is_variant))
    return entrants


def given_keys(settings: Mapping[str, Any]) -> tuple[str, ...]:
    """Each key that the settings give, also within a whole table."""
    tables = {name: table for name, table in settings.items() if isinstance(table, dict)}
    return *settings, *(f"{name}.{key}" for name, table in tables.items() for key in table)
