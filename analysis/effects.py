"""What a conflict task shows, for each participant and for the group. Times are seconds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bgswitch.analysis.exgaussian import fit_exgaussians
from bgswitch.analysis.intervals import cell_statistics, contrast, over_participants, proportion
from bgswitch.analysis.reading.cells import CONGRUENCIES
from bgswitch.analysis.sequence import sequence_contrasts, with_sequences

QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
BINS = 5  # of conditional accuracy
CONDITIONS = ("task", "mode", "soa")
DIFFERENCES = {
    "congruency_effect": {"incongruent": 1, "congruent": -1},
    "interference": {"incongruent": 1, "neutral": -1},
    "facilitation": {"neutral": 1, "congruent": -1},
}
Measures = Iterator[tuple[str, str, pd.DataFrame]]  # measure, level, a row for each participant


@dataclass(frozen=True)
class Effects:
    """Long tables, with `measure`, `level`, `mean`, `ci_low` and `ci_high`."""

    participants: pd.DataFrame
    group: pd.DataFrame


def conditions(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The trials of each task, way to answer and SOA. The name is empty if there is only one."""
    varied = [name for name in CONDITIONS if name in trials and trials[name].nunique() > 1]
    if not varied:
        return {"": trials}
    return {
        " ".join(f"{name}={value}" for name, value in zip(varied, values, strict=True)): part
        for values, part in trials.groupby(varied)
    }


def pooled(trials: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Counts and the mean correct RT of each congruency, over all trials alike."""
    result = {}
    for name in CONGRUENCIES:
        chosen = trials["congruency"] == name
        right = trials["rt"][chosen & (trials["correct"] == 1)]
        if chosen.any():
            result[name] = {"n": chosen.sum(), "n_correct": len(right), "mean_rt": right.mean()}
    return result


def effects(trials: pd.DataFrame) -> Effects:
    """`trials` is what `read_trials` gives. Each condition is analysed on its own."""
    each, group = [], []
    labelled = with_sequences(trials.astype({"participant": "category", "congruency": "category"}))
    for condition, part in conditions(labelled).items():
        for kind in (_means, _sequences, _rates, _distributions, _conditional_accuracy):
            for measure, level, table in kind(part):
                table = table.dropna(subset="mean")
                if len(table):
                    names = {"condition": condition, "measure": measure, "level": level}
                    each.append(table.rename_axis("participant").reset_index().assign(**names))
                    group.append({**names, **over_participants(table)})
    columns = ["condition", "measure", "level", "mean", "ci_low", "ci_high"]
    by_participant = pd.concat(each).reindex(columns=["participant", *columns])
    overall = pd.DataFrame(group, columns=[*columns, "n"])
    shares = overall["measure"].str.endswith(("_rate", "_accuracy"))
    overall.loc[shares, ["ci_low", "ci_high"]] = overall[["ci_low", "ci_high"]][shares].clip(0, 1)
    return Effects(by_participant, overall)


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
