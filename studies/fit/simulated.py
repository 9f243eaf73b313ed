"""Simulated participants in Lee, Pitt and Myung's design, for checking that fits recover them."""

import numpy as np
import pandas as pd

from bgswitch.common.noise import seed_sequence
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.studies.fit.linear import CONFLICT, EXPECTANCY

EFFECT_SPREAD = 0.2  # each effect lies within ± this share of figure 4's
BASELINE_SD = 0.04  # s


def schedules(participants: int, seed: int = 0, trials: int = 240, blocks: int = 6) -> pd.DataFrame:
    design = FlankerDesign(trials=trials, blocks=blocks, practice=0)
    tables = [design.schedule(seed, number + 1) for number in range(participants)]
    return pd.concat(tables, ignore_index=True)


def mixed_group(monitoring: int = 15, expecting: int = 9, seed: int = 0) -> pd.DataFrame:
    """Trials of people who follow the linear models. The column `model` says which."""
    rng = np.random.default_rng(seed_sequence(seed))
    models = [CONFLICT] * monitoring + [EXPECTANCY] * expecting
    tables = []
    for model, (_, trials) in zip(
        models, schedules(len(models), seed).groupby("participant"), strict=True
    ):
        p = dict(model.figure_4)
        p["beta0"] += BASELINE_SD * rng.standard_normal()
        for name in ("beta1", "beta2", "beta3"):
            p[name] *= 1 + EFFECT_SPREAD * rng.uniform(-1, 1)
        tables.append(model.simulate(p, trials, rng).assign(model=model.name))
    return pd.concat(tables)
