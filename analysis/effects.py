"""What a task shows, for each participant and for the group. Times are seconds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from bgswitch.analysis.exgaussian import fit_exgaussians
from bgswitch.analysis.intervals import (
    between_groups,
    cell_statistics,
    contrast,
    over_participants,
    proportion,
)
from bgswitch.analysis.reading.cells import CONGRUENCIES
from bgswitch.analysis.sequence import sequence_contrasts, with_sequences
from bgswitch.analysis.stopping import why_no_ssrt, withholding
from bgswitch.analysis.trial_measures import trial_measures

QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
BINS = 5  # of conditional accuracy
CONDITIONS = ("task", "mode", "soa")
DIFFERENCES = {
    "congruency_effect": {"incongruent": 1, "congruent": -1},
    "interference": {"incongruent": 1, "neutral": -1},
    "facilitation": {"neutral": 1, "congruent": -1},
}
SHARES = r"(?!reward).*_(rate|accuracy|share)|(accuracy|better|choose|avoid).*|training_.."
DETAILS = r"[ci][CI]|trials|omission_rate|mu|sigma|tau|(quantile|delta|bin)_.*"
Measures = Iterator[tuple[str, str, pd.DataFrame]]  # measure, level, a row for each participant


@dataclass(frozen=True)
class Effects:
    """Long tables, with `measure`, `level`, `mean`, `ci_low` and `ci_high`."""

    participants: pd.DataFrame
    group: pd.DataFrame
    differences: pd.DataFrame
    """Each later level of a `by` column less its first, with all else alike."""
    left_out: pd.DataFrame
    """Each `participant` who has no value in a main measure of the group, and `why`."""


def in_usual_unit(measure: str) -> tuple[str, int, str]:
    """The measure in words, and the factor and unit in which people read it."""
    words = measure.removesuffix("_s").replace("_", " ")
    if measure == "reward_rate":
        return "reward for 100 trials", 100, ""
    if measure == "d_prime":
        return words, 1, ""
    return (words, 100, "%") if re.fullmatch(SHARES, measure) else (words, 1000, "ms")


def has_conflict(trials: pd.DataFrame) -> bool:
    return bool((trials["congruency"] != "").any())


def conditions(trials: pd.DataFrame, by: Sequence[str] = ()) -> dict[str, pd.DataFrame]:
    """The trials of each task, way to answer, SOA and level of `by`. One alone has no name."""
    names = dict.fromkeys([*by, *CONDITIONS])
    varied = [name for name in names if name in trials and trials[name].nunique() > 1]
    if not varied:
        return {"": trials}
    return {
        " ".join(f"{name}={value}" for name, value in zip(varied, values, strict=True)): part
        for values, part in trials.groupby(varied)
    }


def pooled(trials: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Counts and the mean correct RT of each congruency, over all trials alike."""
    result = {}
    for name in (*CONGRUENCIES, ""):
        chosen = trials["congruency"] == name
        right = trials["rt"][chosen & (trials["correct"] == 1)]
        if chosen.any():
            counts = {"n": chosen.sum(), "n_correct": len(right)}
            result[name or "all"] = counts | {"mean_rt": right.mean()}
    return result


def effects(trials: pd.DataFrame, by: Sequence[str] = ()) -> Effects:
    """`trials` is what `read_trials` gives. Each condition is analysed on its own."""
    each, group, left_out = [], [], []
    labelled = with_sequences(trials.astype({"participant": "category", "congruency": "category"}))
    kinds = [_means, _sequences, _rates, _distributions, _conditional_accuracy]
    kinds = kinds * has_conflict(trials)
    kinds += [_of_the_task] * bool({"transition", "ssd", "nogo"} & set(trials) or not kinds)
    parts = conditions(labelled, by)
    for condition, part in parts.items():
        go, lacking = part[~withholding(part)], defaultdict(list)
        everyone = set(part["participant"].unique())
        for kind in kinds:
            shown = part if kind is _of_the_task else go
            for measure, level, table in kind(shown) if len(shown) else ():
                table = table.dropna(subset="mean")
                if len(table) and not re.fullmatch(f"{DETAILS}|ssrt_s", measure):
                    for name in sorted(everyone - set(table.index)):
                        lacking[name].append(f"{in_usual_unit(measure)[0]} {level}".strip())
                if len(table):
                    names = {"condition": condition, "measure": measure, "level": level}
                    each.append(table.rename_axis("participant").reset_index().assign(**names))
                    group.append({**names, **over_participants(table)})
        whys = [(x, f"no {', '.join(lacking[x])}: too few such trials") for x in lacking]
        where = f" ({condition})" * bool(condition)
        left_out += [(name, why + where) for name, why in (*_without_ssrt(part), *whys)]
    columns = ["condition", "measure", "level", "mean", "ci_low", "ci_high"]
    by_participant = pd.concat(each).reindex(columns=["participant", *columns])
    overall = pd.DataFrame(group, columns=[*columns, "n"])
    shares = overall["measure"].str.fullmatch(SHARES)
    overall.loc[shares, ["ci_low", "ci_high"]] = overall[["ci_low", "ci_high"]][shares].clip(0, 1)
    named = pd.DataFrame(left_out, columns=["participant", "why"])
    return Effects(by_participant, overall, _differences(by_participant, parts, by), named)


def _without_ssrt(trials: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for name, own in trials.groupby("participant", observed=True) if "ssd" in trials else ():
        if why := why_no_ssrt(own["rt"].to_numpy(float), own["ssd"].to_numpy(float)):
            yield str(name), f"no SSRT: {why}"


def _differences(
    each: pd.DataFrame, parts: dict[str, pd.DataFrame], by: Sequence[str]
) -> pd.DataFrame:
    """Within participants if most have both levels, and otherwise between them, after Welch."""
    names = [
        name for name in dict.fromkeys([*by, *CONDITIONS]) if name in next(iter(parts.values()))
    ]
    levels = pd.DataFrame({key: part[names].iloc[0] for key, part in parts.items()}).T
    wide = each.set_index(["measure", "level", "participant", "condition"])["mean"].unstack()
    rows = []
    for column in by:
        rest = [levels[name] for name in names if name != column] or np.zeros(len(levels))
        for _, alike in levels.groupby(rest):
            first, *later = alike.index
            for other, (key, pair) in product(
                later, wide.groupby(["measure", "level"], sort=False)
            ):
                pair = pair.reindex(columns=[other, first]).dropna(how="all")
                gaps = (pair[other] - pair[first]).dropna()
                if within := len(gaps) > len(pair) / 2:
                    size = list(over_participants(gaps.to_frame("mean")).values())
                else:
                    size = [*between_groups(pair[other], pair[first]), len(pair)]
                rows.append((f"{other} − {first}", *key, *size, within))
    columns = ["condition", "measure", "level", "mean", "ci_low", "ci_high", "n", "paired"]
    return pd.DataFrame(rows, columns=columns).dropna(subset="mean")


def _of_the_task(trials: pd.DataFrame) -> Measures:
    trials = trials if has_conflict(trials) else trials.drop(columns="congruency")
    people = trials.groupby("participant", sort=False, observed=True)
    table = pd.DataFrame({name: trial_measures(own) for name, own in people}).T
    for measure, values in table.drop(columns="congruency_effect_s", errors="ignore").items():
        yield str(measure), "", values.astype(float).to_frame("mean")


def _means(trials: pd.DataFrame) -> Measures:
    cells = cell_statistics(trials, "congruency")
    for name in CONGRUENCIES:
        yield "rt", name, contrast(cells, {name: 1})
    for name, weights in DIFFERENCES.items():
        yield name, "", contrast(cells, weights)


def _sequences(trials: pd.DataFrame) -> Measures:
    for (rate, measure), table in sequence_contrasts(trials).items():
        yield measure, str(rate), table


def _rates(trials: pd.DataFrame) -> Measures:
    counts = trials.groupby(["congruency", "participant"]).agg(
        shown=("rt", "size"), answered=("rt", "count"), right=("correct", "sum")
    )
    for level, part in counts.astype(float).groupby("congruency"):
        shown, answered, right = (column for _, column in part.droplevel("congruency").items())
        yield "trials", str(level), shown.to_frame("mean")
        yield "error_rate", str(level), proportion(answered - right, answered)
        yield "omission_rate", str(level), proportion(shown - answered, shown)


def _distributions(trials: pd.DataFrame) -> Measures:
    right = trials[trials["correct"] == 1]
    if right.empty:
        return
    cells = right.groupby(["participant", "congruency"])["rt"]
    quantiles = cells.quantile(np.array(QUANTILES)).unstack()
    yield from _by_congruency(quantiles.rename(columns="quantile_{}".format))
    wide = quantiles.unstack("congruency")
    for q in QUANTILES:
        pair = wide[q].reindex(columns=["congruent", "incongruent"])
        yield f"delta_{q}", "", (pair["incongruent"] - pair["congruent"]).to_frame("mean")
    values = right["rt"].to_numpy()[np.argsort(cells.ngroup().to_numpy(), kind="stable")]
    sizes = cells.size()
    fits = fit_exgaussians(values, sizes.to_numpy())
    yield from _by_congruency(pd.DataFrame(fits, sizes.index, ["mu", "sigma", "tau"]))


def _conditional_accuracy(trials: pd.DataFrame) -> Measures:
    answered = trials[trials["rt"].notna()]
    keys = [answered["participant"], answered["congruency"]]
    cells = answered["rt"].groupby(keys)
    part = (cells.rank() - 0.5) * BINS // cells.transform("size") + 1
    means = answered[["correct", "rt"]].groupby([*keys, part.astype(int).rename("bin")]).mean()
    for number, table in means.groupby("bin"):
        names = {"correct": f"bin_{number}_accuracy", "rt": f"bin_{number}_rt"}
        yield from _by_congruency(table.droplevel("bin").rename(columns=names))


def _by_congruency(table: pd.DataFrame) -> Measures:
    for level, part in table.groupby("congruency"):
        for measure, values in part.droplevel("congruency").items():
            yield str(measure), str(level), values.astype(float).to_frame("mean")
