"""A cohort of simulated people who differ, and the trials that they give."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.agent.trial_batch import Batch, Model, participant_seeds
from bgswitch.agent.trial_range import require_working_range
from bgswitch.common.errors import InputError, require_range
from bgswitch.common.noise import Purpose, seed_or_fresh, seed_sequence
from bgswitch.common.output import write_json
from bgswitch.common.parameters import Parameters
from bgswitch.common.progress import progress
from bgswitch.common.tables import write_csv
from bgswitch.envs.trials.task import MAX_TRIALS
from bgswitch.envs.trials.timeline import Timeline
from bgswitch.scenarios.files import to_toml
from bgswitch.scenarios.scenario import Scenario
from bgswitch.scenarios.trial_settings import PARTS
from bgswitch.scenarios.trials import TrialScenario

MOST_PARTICIPANTS = 100_000
AT_ONCE = 1000
FURTHEST = 2.5  # standard deviations


def simulate_cohort(
    scenario: Scenario,
    participants: int,
    seed: int | None = None,
    like: Sequence[Model] = (),
    label: str = "",
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The trials, without practice, and each participant's seed and own parameters.

    The scenario's `people`, which a fit gives, take turns, and each is varied as its `differences`
    say. With `like`, those models take turns as they are.
    Participant N is the same in a cohort of any size. `attrs["seed"]` of the trials repeats it.
    """
    if not isinstance(scenario, TrialScenario):
        raise InputError(f"A cohort sits a reaction-time task, not {scenario.task}.")
    _require_no_robot(scenario)
    require_range("participants", participants, 1, MOST_PARTICIPANTS)
    require_range("participants × trials", participants * scenario.trials, 1, MAX_TRIALS)
    if seed is None:
        seed = scenario.seed if "seed" in scenario.model_fields_set else seed_or_fresh(None)
    if not like:
        timeline = Timeline(scenario, scenario.schedule(seed))
        require_working_range(timeline, scenario.model.front_end, scenario.selector)
    seeds, pool = participant_seeds(seed, participants), like or _listed_people(scenario)
    order = np.random.default_rng(seed_sequence(seed, Purpose.RESAMPLING)).permutation(len(pool))
    models = [
        _person(pool[order[number % len(pool)]], {} if like else scenario.differences, own)
        for number, own in enumerate(seeds)
    ]
    tables = []
    for first in progress(range(0, participants, AT_ONCE), label):
        some = slice(first, first + AT_ONCE)
        schedules = [scenario.schedule(own, n) for n, own in enumerate(seeds[some], first + 1)]
        batch = Batch(scenario, pd.concat(schedules, ignore_index=True))
        table = batch.table(batch.run(models[some], seeds[some], in_order=True))
        tables.append(table[table["block"] > 0])
    trials = pd.concat(tables, ignore_index=True)
    trials.attrs = {"seed": seed}
    return trials, _people(models, seeds)


def write_cohort(
    folder: Path, scenario: Scenario, trials: pd.DataFrame, people: pd.DataFrame
) -> None:
    write_csv(trials, folder / "trials.csv")
    write_csv(people, folder / "participants.csv")
    (folder / "scenario.toml").write_text(to_toml(scenario), encoding="utf-8")
    about = {"simulated": True, "task": scenario.task, "seed": trials.attrs["seed"]}
    write_json(folder / "cohort.json", about | {"participants": len(people)})


def _require_no_robot(scenario: TrialScenario) -> None:
    if scenario.changes:
        raise InputError("A cohort has no clock in common, so its scenario can have no `changes`.")
    if scenario.agent.perception != "features":
        raise InputError("A cohort has no camera, so agent.perception must be 'features'.")
    if scenario.participant:
        raise InputError("A cohort's people are numbered from 1, so leave `participant` unset.")


def _listed_people(scenario: TrialScenario) -> list[Model]:
    """Those of the table `people`, or else the scenario's own model."""
    count = max((len(x) for part in scenario.people.values() for x in part.values()), default=1)

    def versions(name: Any, part: Any) -> list[Any]:
        columns = scenario.people.get(name, {})
        rows = [{key: columns[key][number] for key in columns} for number in range(count)]
        whole = {key for key, value in part if type(value) is int}
        rows = [row | {key: round(row[key]) for key in whole & row.keys()} for row in rows]
        return [part.parse(dict(part) | row, f"people.{name}.") for row in rows]

    return list(map(Model, *map(versions, PARTS, scenario.model)))


def _person(typical: Model, differences: dict, seed: int) -> Model:
    rng = np.random.default_rng(seed_sequence(seed, Purpose.SIMULATION))

    def varied(part: Parameters, spreads: dict[str, float]) -> Parameters:
        values = {}
        for key, spread in sorted(spreads.items()):
            factor = np.exp(spread * np.clip(rng.standard_normal(), -FURTHEST, FURTHEST))
            if key in type(part).model_fields:
                bounds = part.bounds(key) or (-np.inf, np.inf)
                values[key] = float(f"{np.clip(getattr(part, key) * factor, *bounds):.5g}")
        return part.but(**values) if values else part

    return Model(*map(varied, typical, (differences.get(name, {}) for name in PARTS)))  # type: ignore[arg-type]


def _people(models: list[Model], seeds: list[int]) -> pd.DataFrame:
    """Only the parameters in which people differ."""
    columns = {"participant": range(1, len(seeds) + 1), "seed": seeds}
    for name, parts in zip(PARTS, zip(*models, strict=True), strict=True):
        table = pd.DataFrame(map(dict, parts)).add_prefix(f"{name}.")
        columns |= dict(table.loc[:, table.nunique() > 1].items())
    return pd.DataFrame(columns)
