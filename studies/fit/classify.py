"""The mixture as a result: who expects and who monitors, and whether the fit can be trusted."""

import sys
from importlib.util import find_spec

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis.figures import literal, panels
from bgswitch.analysis.sequence import SEQUENCES, draw_sequences, sequence_codes, sequence_means
from bgswitch.common import palette
from bgswitch.common.errors import InputError, install_hint
from bgswitch.common.jit import Array
from bgswitch.studies.fit.results import FitFailed, Results

MIXTURE = "mixture"
DRAWS = 300
UNDECIDED = (0.25, 0.75)
MOST_NAMED = 40


def require_numpyro() -> None:
    if not find_spec("numpyro"):
        raise InputError(f"The mixture needs NumPyro. {install_hint('bayes')}")


def classify(trials: pd.DataFrame, draws: int = DRAWS, seed: int = 0) -> Results:
    require_numpyro()
    from bgswitch.studies.fit.mixture import sample

    posterior = sample(trials, draws, seed, sys.stderr.isatty())
    if not posterior.converged:
        raise FitFailed(
            f"The mixture did not converge, so there is no result: {posterior.diagnosis()}. "
            f"Try --draws {3 * draws}, and trim far outliers with --max-rt."
        )
    people = posterior.participants
    people.insert(1, "model", MIXTURE)
    chance = people["p_expectancy"]
    checks = {
        name: getattr(posterior, name)
        for name in ("r_hat", "effective_samples", "divergences", "draws")
    }
    summary = (
        f"Mixture: {(chance <= 0.5).sum()} participant(s) lean to conflict monitoring and "
        f"{(chance > 0.5).sum()} to expectancy; {chance.between(*UNDECIDED).sum()} of them lie "
        f"between {UNDECIDED[0]} and {UNDECIDED[1]}.\nSampler: {posterior.diagnosis()}."
    )
    if "repetition" not in trials or trials["repetition"].nunique() < 2:
        summary += "\nNo --repetition rate is known to vary, and the two may be hard to tell apart."
    figure = _figure(trials, people, posterior.replications)
    return Results(
        summary, people, {MIXTURE: checks}, {MIXTURE: posterior.parameters}, {MIXTURE: figure}
    )


def _figure(trials: pd.DataFrame, people: pd.DataFrame, replications: Array) -> Figure:
    figure, (bars, *groups) = panels(1, 3)
    people = people.sort_values("p_expectancy")
    expects = people["p_expectancy"] > 0.5
    colours = np.where(expects, palette.ORANGE, palette.BLUE)
    bars.scatter(range(len(people)), people["p_expectancy"], c=colours, s=18)
    names = [literal(ascii(str(name))[1:-1][:12]) for name in people["participant"]]
    names = names if len(names) <= MOST_NAMED else []
    bars.set_xticks(range(len(names)), names, rotation=90, fontsize=7)
    bars.axhline(0.5, color=palette.GREY, linewidth=0.8)
    bars.set(ylabel="probability of expectancy", xlabel="participant", ylim=(-0.04, 1.04))
    titles = ("Conflict monitoring", "Expectancy")
    for ax, title, members in zip(groups, titles, (~expects, expects), strict=True):
        rows = trials["participant"].isin(people["participant"][members]).to_numpy()
        ax.set_title(f"{title}: {members.sum()} participant(s)")
        if rows.any():
            draw_sequences(ax, sequence_means(trials[rows]))
            draw_sequences(ax, _predictive(trials[rows], replications[:, rows]), predicted=True)
    return figure


def _predictive(trials: pd.DataFrame, replications: Array) -> pd.DataFrame:
    """The group's means in each simulated repeat of the experiment, and their 95% range."""
    keys = pd.DataFrame(
        {
            "repetition": trials.get("repetition", ""),
            "measure": pd.Categorical.from_codes(sequence_codes(trials), SEQUENCES),
            "participant": trials["participant"],
        }
    )
    repeats = pd.DataFrame(replications.T, trials.index).where(trials["correct"] == 1, axis=0)
    each = repeats.groupby([keys[name] for name in keys], observed=False).mean()
    means = each.groupby(["repetition", "measure"], observed=False).mean()
    low, high = (means.quantile(q, axis=1) for q in (0.025, 0.975))
    return pd.DataFrame({"mean": means.mean(axis=1), "ci_low": low, "ci_high": high}).reset_index()
