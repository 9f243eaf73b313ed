"""A cohort of simulated people who differ, and the trials that they give."""

from collections.abc import Iterable, Sequence
from pathlib import Path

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
from bgswitch.scenarios.files import load_scenario, to_toml
from bgswitch.scenarios.fitted import fitted_people
from bgswitch.scenarios.trials import TrialScenario

MOST_PARTICIPANTS = 100_000
AT_ONCE = 1000
FURTHEST = 2.5  # standard deviations


def simulate_cohort(
    scenario: TrialScenario,
    participants: int,
    seed: int | None = None,
    like: Sequence[Model] = (),
    label: str = "",
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The trials, without practice, and each participant's seed and own parameters.

    People differ as the scenario's `differences` say, or else are drawn from those in `like`.
    Participant N is the same in a cohort of any size. `attrs["seed"]` of the trials repeats it.
    """
    require_range("participants", participants, 1, MOST_PARTICIPANTS)
    require_range("participants × trials", participants * scenario.trials, 1, MAX_TRIALS)
    if seed is None:
        seed = scenario.seed if "seed" in scenario.model_fields_set else seed_or_fresh(None)
    seeds, typical = participant_seeds(seed, participants), scenario.model
    if like:
        order = np.random.default_rng(seed_sequence(seed, Purpose.RESAMPLING)).permutation(
            len(like)
        )
        models = [like[order[number % len(like)]] for number in range(participants)]
    else:
        timeline = Timeline(scenario, scenario.schedule(seed))
        require_working_range(timeline, typical.front_end, typical.selector)
        models = [_person(typical, scenario.differences, own) for own in seeds]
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


def load_cohort(
    source: str, settings: Iterable[str], selector: str | None, seed: int | None
) -> tuple[TrialScenario, list[Model]]:
    """A scenario with its seed pinned, and the fitted people if `selector` names a fit."""
    fitted = [load_scenario(source, settings, name, seed) for name in fitted_people(selector or "")]
    scenario = fitted[0] if fitted else load_scenario(source, settings, selector, seed)
    if not isinstance(scenario, TrialScenario):
        raise InputError(f"simulate takes a reaction-time task, not {scenario.task}.")
    if scenario.changes:
        raise InputError("A cohort has no clock in common, so its scenario can have no `changes`.")
    if "seed" not in scenario.model_fields_set:
        scenario = scenario.but(seed=seed_or_fresh(None))
    return scenario, [each.model for each in fitted if isinstance(each, TrialScenario)]


def write_cohort(
    folder: Path, scenario: TrialScenario, trials: pd.DataFrame, people: pd.DataFrame
) -> None:
    write_csv(trials, folder / "trials.csv")
    write_csv(people, folder / "participants.csv")
    (folder / "scenario.toml").write_text(to_toml(scenario), encoding="utf-8")
    about = {"simulated": True, "task": scenario.task, "seed": trials.attrs["seed"]}
    write_json(folder / "cohort.json", about | {"participants": len(people)})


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

    names = "agent", "selector", "delays"
    return Model(*map(varied, typical, (differences.get(name, {}) for name in names)))  # type: ignore[arg-type]


def _people(models: list[Model], seeds: list[int]) -> pd.DataFrame:
    """Only the parameters in which people differ."""
    columns = {"participant": range(1, len(seeds) + 1), "seed": seeds}
    for name, parts in zip(("agent", "selector", "delays"), zip(*models, strict=True), strict=True):
        table = pd.DataFrame(map(dict, parts)).add_prefix(f"{name}.")
        columns |= dict(table.loc[:, table.nunique() > 1].items())
    return pd.DataFrame(columns)
