"""Selectors behind one front end, compared on held-out trials and saved for `--selector`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis.effects import QUANTILES
from bgswitch.analysis.figures import literal, panels
from bgswitch.analysis.intervals import over_participants
from bgswitch.common import palette
from bgswitch.selection.registry import selector_table
from bgswitch.studies.fit.blocks import folds
from bgswitch.studies.fit.likelihood import SETTINGS, SHARE_NAMES
from bgswitch.studies.fit.results import Results, as_text
from bgswitch.studies.fit.selectors import HALVES, Budget, SelectorFit, fit_selector
from bgswitch.studies.fit.subject import Subject
from bgswitch.studies.workers import Workers

OBSERVED = "(observed)"
SCORE = "held_out_log_likelihood"


def compare_selectors(
    subjects: Sequence[Subject], trials: pd.DataFrame, budget: Budget, workers: Workers, seed: int
) -> Results:
    fits = {s.selector.name: fit_selector(s, trials, budget, workers, seed) for s in subjects}
    fits = dict(sorted(fits.items(), key=lambda item: -item[1].participants[SCORE].sum()))
    best = next(iter(fits))
    scores = pd.DataFrame({name: fit.participants[SCORE] for name, fit in fits.items()})
    table = pd.DataFrame([_standing(name, scores, best) for name in fits])

    in_time = trials["rt"] <= subjects[0].bins.edges[-1]
    observed = trials.assign(rt=trials["rt"].where(in_time), correct=trials["correct"] * in_time)
    observed["fold"] = observed.groupby("participant")["block"].transform(
        lambda block: folds(block.to_frame("block"), HALVES)
    )
    sources = {OBSERVED: observed} | {name: fit.predictions for name, fit in fits.items()}
    means = pd.concat({name: _group_means(each) for name, each in sources.items()}, names=["model"])
    shown = (means[["mean_rt", "error_rate"]] * [1000, 100]).round(1).reset_index()
    shown.columns = ["model", "congruency", "correct RT (ms)", "errors (%)"]

    people = pd.concat(fit.participants.assign(model=name) for name, fit in fits.items())
    people.insert(1, "model", people.pop("model"))
    saved = {name: _saved(fit) for name, fit in fits.items()}
    return Results(
        f"Selectors, by held-out log-likelihood (higher is better):\n{as_text(table)}\n\n"
        f"Group means of held-out trials:\n{as_text(shown)}\n\nfit.json holds {best}.",
        people,
        {"selectors": table.to_dict("records"), **saved[best]},
        {"selectors": table, "selector_predictions": means.reset_index()},
        {"selectors": _figure(means, scores)},
        {f"selectors/{re.sub(r'[^A-Za-z0-9_-]', '_', name)}.json": saved[name] for name in saved},
    )


def _standing(name: str, scores: pd.DataFrame, best: str) -> dict[str, Any]:
    """How far a selector is behind the best, for each participant, with a paired interval."""
    gap = over_participants((scores[best] - scores[name]).to_frame("mean"))
    return {
        "selector": name,
        SCORE: scores[name].sum(),
        "behind_by": gap["mean"],
        "ci_low": gap["ci_low"],
        "ci_high": gap["ci_high"],
        "best_for": (scores.idxmax(axis=1) == name).sum(),
    }


def _group_means(trials: pd.DataFrame) -> pd.DataFrame:
    keys = [trials[name] for name in ("congruency", "participant", "fold")]
    answered, right = trials["rt"].notna(), trials["rt"].where(trials["correct"] == 1).groupby(keys)
    each = {
        "mean_rt": right.mean(),
        "error_rate": (1.0 - trials["correct"]).where(answered).groupby(keys).mean(),
        "omission_rate": (~answered).groupby(keys).mean(),
        **{f"quantile_{q}": right.quantile(q) for q in QUANTILES},
    }
    by_participant = pd.DataFrame(each).groupby(["congruency", "participant"]).mean()
    return by_participant.groupby("congruency").mean()


def _saved(fit: SelectorFit) -> dict[str, Any]:
    def tables(values: dict[str, float]) -> dict[str, Any]:
        selector, front_end = fit.subject.parts(values)
        front = {"name": front_end.name, **front_end.model_dump(exclude_none=True)}
        return {"selector": selector_table(selector), "front_end": front}

    others = (*SETTINGS, *SHARE_NAMES.values())
    people = {
        str(row["participant"]): tables(row) | {name: row[name] for name in others if name in row}
        for row in fit.participants.to_dict("records")
    }
    return {**tables(fit.group), "participants": people}


def _figure(means: pd.DataFrame, scores: pd.DataFrame) -> Figure:
    congruencies = means.loc[OBSERVED].index
    figure, (*axes, errors) = panels(1, len(congruencies) + 1, size=(3.8, 3.6))
    for place, name in enumerate([OBSERVED, *scores]):
        rows = means.loc[name].reindex(congruencies)
        colour = palette.SERIES[(place - 1) % len(palette.SERIES)] if place else palette.BLACK
        style = {"color": colour, "label": literal(name).lstrip("_")}
        for ax, congruency in zip(axes, congruencies, strict=True):
            times = rows.loc[congruency].filter(like="quantile") * 1000
            ax.plot(times, QUANTILES, ".-" if place else "o", zorder=2 + (not place), **style)
            ax.set(title=congruency, xlabel="correct RT (ms)", ylabel="quantile", yticks=QUANTILES)
        width = 0.8 / (scores.shape[1] + 1)
        x = np.arange(len(rows)) - 0.4 + (place + 0.5) * width
        errors.bar(x, rows["error_rate"] * 100, width, **style)
    for ax in axes[1:]:
        ax.sharex(axes[0])
    axes[0].autoscale()
    errors.set_xticks(range(len(congruencies)), congruencies)
    errors.set(title="errors", ylabel="% of responses")
    axes[0].legend(frameon=False, fontsize=8, loc="lower right")
    figure.suptitle("Held-out trials, and what each selector predicted for them")
    return figure
