"""The paper's four models, fitted to each participant and compared on held-out blocks."""

from collections.abc import Sequence
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis.figures import panels
from bgswitch.analysis.sequence import SEQUENCES, draw_sequences, sequence_means
from bgswitch.studies.fit.linear import CONFLICT, EXPECTANCY
from bgswitch.studies.fit.network import CONFLICT_NETWORK, EXPECTANCY_NETWORK
from bgswitch.studies.fit.paper import Model, PaperFit, fit_participant
from bgswitch.studies.fit.results import Results, as_text
from bgswitch.studies.workers import Workers

MODELS: dict[str, Model] = {
    CONFLICT.name: CONFLICT,
    EXPECTANCY.name: EXPECTANCY,
    CONFLICT_NETWORK.name: CONFLICT_NETWORK,
    EXPECTANCY_NETWORK.name: EXPECTANCY_NETWORK,
}


def compare_models(
    names: Sequence[str], trials: pd.DataFrame, workers: Workers, seed: int = 0
) -> Results:
    pairs = list(product(trials.groupby("participant", sort=False), names))
    fits = workers.map(_fit, [(name, own, seed) for (_, own), name in pairs], "Fitting")
    rows, statistics = [], []
    for ((person, _), name), fit in zip(pairs, fits, strict=True):
        who = {"participant": person, "model": name}
        rows.append({**who, "cost": fit.cost, "held_out_cost": fit.held_out_cost, **fit.parameters})
        statistics.append(fit.statistics.assign(**who)[[*who, *fit.statistics]])
    participants, predictions = pd.DataFrame(rows), pd.concat(statistics)
    winners = participants["model"][participants.groupby("participant")["held_out_cost"].idxmin()]
    table = participants.groupby("model", as_index=False).agg(
        cost=("cost", "mean"),
        held_out_cost=("held_out_cost", "mean"),
        held_out_sd=("held_out_cost", "std"),
    )
    table["best_for"] = [(winners == name).sum() for name in table["model"]]
    table = table.sort_values("held_out_cost")
    return Results(
        "Models, by their mean cost (lower is better):\n" + as_text(table),
        participants,
        {"models": table.to_dict("records")},
        {"models": table, "model_predictions": predictions},
        {"models": _figure(trials, predictions, names)},
    )


def _fit(job: tuple[str, pd.DataFrame, int]) -> PaperFit:
    name, trials, seed = job
    return fit_participant(MODELS[name], trials, seed)


def _figure(trials: pd.DataFrame, predictions: pd.DataFrame, names: Sequence[str]) -> Figure:
    figure, axes = panels(1, len(names), sharey=True)
    observed, cells = sequence_means(trials), predictions[predictions["measure"].isin(SEQUENCES)]
    for ax, name in zip(axes, names, strict=True):
        means = cells[cells["model"] == name].groupby(["repetition", "measure"])["predicted"].mean()
        draw_sequences(ax, observed)
        line = pd.DataFrame(dict.fromkeys(("mean", "ci_low", "ci_high"), means)).reset_index()
        draw_sequences(ax, line, predicted=True)
        ax.set_title(name)
    return figure
