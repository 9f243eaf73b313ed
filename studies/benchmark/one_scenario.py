"""The benchmark's tuning, for one selector in one scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bgswitch.common.errors import InputError, PluginError
from bgswitch.common.output import write_json
from bgswitch.common.tables import write_csv
from bgswitch.scenarios import Scenario, load_scenario
from bgswitch.scenarios.files import to_toml
from bgswitch.scenarios.settings import parse_settings
from bgswitch.selection import Selector
from bgswitch.studies.benchmark.embodied import Contender, score
from bgswitch.studies.benchmark.entrants import Entrant, given_keys
from bgswitch.studies.benchmark.plan import FULL, QUICK, Plan, tunable
from bgswitch.studies.benchmark.runner import tunings_of
from bgswitch.studies.benchmark.scores import estimate, parameters_table
from bgswitch.studies.benchmark.tuning import best_first
from bgswitch.studies.workers import Runner, Workers, as_workers


@dataclass(frozen=True)
class Tuned:
    scenario: Scenario
    """With the tuned values, and ready to run."""
    parameters: pd.DataFrame
    """Each searched parameter before and after."""
    well_being: pd.DataFrame
    """Before, after and the paired gain, with 95% intervals, on seeds that tuning never met."""
    body: str
    """On which `well_being` was measured."""

    def write_files(self, folder: Path) -> None:
        (folder / "scenario.toml").write_text(to_toml(self.scenario), encoding="utf-8")
        write_csv(self.parameters, folder / "parameters.csv")
        scores = {"body": self.body, "well_being": self.well_being.to_dict("index")}
        write_json(folder / "tuning.json", {"simulated": True, **scores})


def tune(
    scenario: str | Path,
    selector: str | Selector | None = None,
    quick: bool = False,
    settings: Mapping[str, Any] | Iterable[str] = (),
    seed: int = 0,
    workers: Workers | int | None = None,
) -> Tuned:
    """Tune a selector, with the salience curve, for well-being in a foraging scenario.

    A key in `settings` keeps its value. Without `selector`, the scenario's own is tuned.
    """
    return tune_as_planned(
        *plan_tuning(scenario, selector, quick, settings, seed), as_workers(workers)
    )


def plan_tuning(
    source: str | Path,
    selector: str | Selector | None,
    quick: bool,
    settings: Mapping[str, Any] | Iterable[str],
    seed: int,
) -> tuple[Scenario, Plan]:
    changes = parse_settings(settings)
    scenario = tunable(load_scenario(source, changes, selector, seed), source)
    entrant = Entrant(scenario.selector.name, scenario.selector, given_keys(changes))
    scored = {Path(source).stem: scenario.but(body=changes.get("body", "kinematic"))}
    plan = Plan(QUICK if quick else FULL, seed, [entrant], scored, built_in=False)
    if reason := plan.misfit(entrant):
        raise InputError(reason)
    return scenario, plan


def tune_as_planned(scenario: Any, plan: Plan, runner: Runner) -> Tuned:
    (entrant,), (name,) = plan.entrants, plan.scenarios
    (tunings,) = tunings_of(plan, [entrant], runner)
    if isinstance(tunings, PluginError):
        raise tunings
    best, untuned = best_first(plan, entrant, tunings)[0], Contender(entrant.selector)
    tuned = untuned.but(best.values)
    before, after = score(plan, name, [untuned, tuned], FULL.arenas)["well_being"].reshape(2, -1)
    scores = {"before": before, "tuned": after, "gain": after - before}
    return Tuned(
        scenario.but(selector=tuned.selector, agent=scenario.agent.but(**tuned.curve)),
        parameters_table(plan, entrant, [best]).drop(columns=["selector", "tuning"]),
        pd.DataFrame(map(estimate, scores.values()), index=list(scores)),
        plan.body,
    )
