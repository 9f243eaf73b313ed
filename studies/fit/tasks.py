"""The task that people sat, as far as their trials tell it."""

import numpy as np
import pandas as pd

from bgswitch.analysis.reading.cells import listed
from bgswitch.analysis.reading.learning import BEST_FIRST, SELECTION
from bgswitch.analysis.stopping import withholding
from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array
from bgswitch.envs.trials import TASKS, TrialTask
from bgswitch.envs.trials.stimulus import COLOURS

STROOP = {"colour", "word"}
PLAIN_CHOICE = "dots"  # at one coherence, it is any choice between two responses
STRAY_KEYS = 0.02  # a response that is rarer than this is a slip of the finger
STIMULUS_COLUMNS = ("target", "distractor", "left", "right", "ssd", "nogo")
SIDES = ("left", "right")


def task_for(trials: pd.DataFrame, colours: int | None) -> TrialTask:
    names, conflict = set(trials["task"]), (trials["congruency"] != "").any()
    if "cue" in trials and "reward" in trials and trials["cue"].nunique() > 1:
        raise InputError(
            f"A fit cannot yet learn a value for each --cue, {listed(trials['cue'].unique())}. "
            "Fit one of them with --where. If they are AB, CD and EF, or 12, 34 and 56, give "
            "--task probabilistic-selection."
        )
    if conflict and withholding(trials).any():
        raise InputError(
            "A fit takes a conflict task or one with stop or no-go trials, and these have both. "
            "Keep the go trials with --where."
        )
    if names <= STROOP:
        count = colours or _responses(trials)
        if not count:
            raise InputError(
                "The file does not say how many colours there were. Give --colours N, or name the "
                "column of keys with --response or that of inks with --target."
            )
        require_range("The number of colours (see --colours)", count, 2, len(COLOURS))
        modes = [mode for mode in ("vocal", "manual") if mode in set(trials.get("mode", ()))]
        given = {"colours": count, "modes": tuple(modes or ["vocal"])}
        if "transition" in trials:
            return TASKS["stroop-switching"].parse(given)
        return TASKS["stroop"].parse(given | {"tasks": tuple(sorted(names))})
    if len(names) > 1:
        raise InputError(f"A fit takes one task, not {listed(sorted(names))}. Choose with --where.")
    if (name := names.pop()) == "" and conflict:
        raise InputError(
            "Fitting a selector needs the task: --task colour, word, flanker or simon."
        )
    name = PLAIN_CHOICE if name in ("", "choice") else name
    task = TASKS[name].parse({"ssd_step": 0.0} if name == "stop-signal" else {})
    if (count := colours or _responses(trials)) > len(task.responses):
        if len(task.responses) == 1:
            raise InputError(f"The trials have {count} responses, and a fit of {name} takes one.")
        raise InputError(
            f"The trials have {count} responses, and {task.name} has {len(task.responses)}. For a "
            "conflict task with more, give --task colour. If there were two, give --colours 2."
        )
    return task


def default_front_end(task: TrialTask) -> str:
    """The flanker networks must run each session in order, which takes far longer than `dmc`."""
    return "dmc" if task.name == "flanker" else task.default_front_end


def stimuli(task: TrialTask, trials: pd.DataFrame) -> pd.DataFrame:
    """What to show the model. People's names for keys mean nothing to it, so are left out."""
    if task.shows_reward:
        return task.complete(_offers(task, trials))
    table = pd.DataFrame(index=trials.index)
    for name in ("block", *task.factors):
        if name in trials and name not in ("target", "distractor") and trials[name].ne("").any():
            table[name] = trials[name]
    if "soa" in table:
        table["soa"] = _seconds(table["soa"])
    if "coherence" in task.factors and "coherence" not in table:
        table["coherence"] = 1.0
    if "instruction" in table and not set(table["instruction"]) <= set(task.instructions):
        raise InputError(
            f"The instructions of {task.name} are {listed(task.instructions)}, not "
            f"{listed(table['instruction'].unique())}. Rename them, or rename the column."
        )
    if not task.has_stop_signal and trials["withhold"].any():
        table["target"] = pd.Series(task.responses[0], table.index).mask(trials["withhold"])
    return task.complete(table)


def _responses(trials: pd.DataFrame) -> int:
    """The most that any participant had to choose from, or 0 if the file does not say."""
    right = trials[(trials["correct"] == 1) & trials["rt"].notna()]
    for name in ("response", "target"):
        if name in right and (given := right[right[name].fillna("") != ""]).size:
            shares = given.groupby("participant")[name].value_counts(normalize=True)
            if (count := (shares >= STRAY_KEYS).groupby("participant").sum().max()) > 1:
                return int(count)
    return 0


def _seconds(soas: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(soas, errors="coerce")
    if numbers.isna().any():
        raise InputError(f"The SOAs must be numbers, not {listed(soas[numbers.isna()].unique())}.")
    return numbers / (1000 if numbers.abs().max() > 10 else 1)


def with_targets(trials: pd.DataFrame) -> pd.DataFrame:
    """In a learning task with two options, the better one follows from `response` and `correct`."""
    if "target" in trials:
        return trials
    keys = [key for key in trials["response"].unique() if key]
    if len(keys) != 2:
        raise InputError(
            "A learning task needs each trial's better option. Name its column with --target, or, "
            "with two options, that of the choices with --response."
        )
    chosen, other = trials["response"].replace("", None), dict(zip(keys, keys[::-1], strict=True))
    target = chosen.where(trials["correct"] == 1, chosen.map(other))
    return trials.assign(target=target.ffill().bfill())


def _offers(task: TrialTask, trials: pd.DataFrame) -> pd.DataFrame:
    """What each option would have paid. If that was not logged, it is drawn at the seen rates."""
    pays = [f"{side}_pays" for side in SIDES]
    if {*SIDES, *pays} <= set(trials):
        return trials[["block", "target", *SIDES, *pays]]
    if "reward" not in trials or trials["reward"].isna().all():
        raise InputError(
            f"A fit of {task.name} needs the rewards. Name their column with --reward."
        )
    if task.name == SELECTION and "pair" in trials:
        return _lettered_offers(task, trials)
    better, names = pd.factorize(trials["target"], sort=True)
    if len(names) > 2 or len(task.responses) > 2:
        raise InputError(
            f"With over two options, a fit needs the columns {listed([*SIDES, *pays])}."
        )
    worse_pays, better_pays = _payoffs(trials, pd.Series(0, trials.index))
    columns = {x: np.where(better == n, better_pays, worse_pays) for n, x in enumerate(pays)}
    return trials[["block"]].assign(target=np.array(task.responses)[better], **columns)


def _lettered_offers(task: TrialTask, trials: pd.DataFrame) -> pd.DataFrame:
    """Probabilistic selection, with the better symbol on the left. Models know no sides."""
    symbols = dict(zip(sorted(BEST_FIRST), task.responses, strict=True))
    ranked = trials["pair"].map(lambda pair: sorted(pair, key=BEST_FIRST.index))
    better, worse = (ranked.str[place].map(symbols) for place in (0, 1))
    worse_pays, better_pays = _payoffs(trials, trials["pair"] + trials["phase"])
    sides = {"left": better, "right": worse, "left_pays": better_pays, "right_pays": worse_pays}
    return trials[["block"]].assign(target=better, **sides)


def _payoffs(trials: pd.DataFrame, pairs: pd.Series) -> Array:
    """(2, trials): of the worse option and the better. NaN for a pair that has no feedback."""
    rng, reward = np.random.default_rng(0), trials["reward"].where(trials["rt"].notna()).to_numpy()
    paid, told = np.full((2, len(trials)), np.nan), ~np.isnan(reward)
    for rows in trials.groupby(pairs).indices.values():
        for right in (0, 1) if told[rows].any() else ():
            own = told[rows] & (trials["correct"].to_numpy()[rows] == right)
            seen = reward[rows][own if own.any() else told[rows]]
            paid[right, rows] = np.where(own, reward[rows], rng.choice(seen, len(rows)))
    return paid
