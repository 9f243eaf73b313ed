"""How well one session pins each parameter down: `python -m bgswitch.studies.fit.recovery NAME…`.

Simulated participants differ by up to ±40% in every parameter. The result is the correlation
between true and fitted values.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.agent.front_ends.registry import make_front_end
from bgswitch.selection import make_selector
from bgswitch.studies.fit.compare_models import MODELS
from bgswitch.studies.fit.likelihood import Bins
from bgswitch.studies.fit.linear import Linear
from bgswitch.studies.fit.paper import fit_participant
from bgswitch.studies.fit.selectors import Budget, fit_selector
from bgswitch.studies.fit.simulated import schedules
from bgswitch.studies.fit.subject import Subject
from bgswitch.studies.workers import Workers

PEOPLE = 20
FRONT_END = {"front_end.cycle": 0.012, "front_end.noise": 0.035, "front_end.first_control": 1.8}
SELECTORS = {
    "diffusion": {"gain": 12, "threshold": 0.7, "noise": 0.9},
    "basal-ganglia": {"gain": 1.3, "dopamine": 0.3, "ctx_to_input": 0.55, "input_noise": 0.6},
}
FIXED = {"non_decision_sd": 0.02, "lapse": 0.015, "lapse_delay": 1.0, "miss": 0.0}


def _people(usual: dict[str, float], rng: np.random.Generator) -> pd.DataFrame:
    people = pd.DataFrame(usual, range(PEOPLE)) * rng.uniform(0.6, 1.4, (PEOPLE, len(usual)))
    return people.assign(bias=rng.uniform(-0.2, 0.2, PEOPLE)) if "bias" in usual else people


def of_model(name: str, rng: np.random.Generator) -> pd.Series:
    """240 trials each, in the paper's design."""
    model: Any = MODELS[name]
    if isinstance(model, Linear):
        usual = model.figure_4
    else:
        usual = {**dict(model.kind()), "offset": 0.25, "cycle": 0.02}
    ranges = pd.DataFrame(model.ranges)
    truth = _people({key: usual[key] for key in ranges}, rng)
    truth = truth.clip(ranges.loc[0], ranges.loc[1], axis=1)
    fitted = [
        fit_participant(model, model.simulate(values, schedules(1, seed), rng)).parameters
        for seed, values in enumerate(truth.to_dict("records"))
    ]
    return truth.corrwith(pd.DataFrame(fitted))


def of_selector(name: str, rng: np.random.Generator) -> pd.Series:
    """340 flanker trials each."""
    usual = {f"selector.{key}": value for key, value in SELECTORS[name].items()}
    truth = _people(usual | FRONT_END | {"non_decision": 0.22}, rng)
    parts = make_selector(name), make_front_end("cm-network"), "flanker", 2
    maker, tables = Subject(*parts, Bins(("congruent", "incongruent"), (np.inf,), 1.5)), []
    for seed, values in enumerate(truth.to_dict("records")):
        made = maker.bins.responses(maker.decide(values, 170, seed), values | FIXED, rng)
        tables.append(made.sample(frac=1, random_state=seed).assign(participant=seed, block=1))
    trials = pd.concat(tables, ignore_index=True)
    fit = fit_selector(Subject(*parts, Bins.of(trials)), trials, Budget(), Workers(1))
    for table in (truth, fit.participants) if name == "diffusion" else ():
        for scaled in ("gain", "threshold"):
            table[f"{scaled}/noise"] = table[f"selector.{scaled}"] / table["selector.noise"]
    return truth.corrwith(fit.participants[truth.columns])


if __name__ == "__main__":
    for wanted in sys.argv[1:] or [*MODELS, *SELECTORS]:
        measure = of_model if wanted in MODELS else of_selector
        print(wanted, measure(wanted, np.random.default_rng(0)).round(2).to_dict(), flush=True)
