"""Whether a reading can be true of its task. Single people who look wrong are only named."""

from collections.abc import Iterator, Mapping

import pandas as pd

from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.analysis.reading.guesses import FEWEST
from bgswitch.analysis.reading.layout import Layout
from bgswitch.analysis.stopping import withholding

ENOUGH = 20  # trials, for a share to mean something
ENOUGH_STOPS = 8
# One careful person may well make no error in fewer responses, or on fewer no-go trials.
TOO_MANY_TO_BE_FLAWLESS, TOO_MANY_NO_GO = 300, 100


def require_plausible(trials: pd.DataFrame, layout: Layout, causes: Mapping[str, Doubt]) -> None:
    """`causes` holds, by a check's name, what the files' other columns suggest."""
    for name, finding, usual_cause in _findings(trials, layout, causes):
        if name not in layout.accept:
            cause = causes.get(name, Doubt(usual_cause))
            raise Doubt(
                f"As read, {finding}. {cause} If the reading is right, give --accept {name}.",
                **cause.options,
            )


def _findings(
    trials: pd.DataFrame, layout: Layout, causes: Mapping[str, Doubt]
) -> Iterator[tuple[str, str, str]]:
    """Each failed check's name, what it found, and the usual cause."""
    withhold, stopping = withholding(trials), "ssd" in trials
    go, held = trials[~withhold], trials["rt"][withhold].isna()
    kind = "stop" if stopping else "no-go"
    if stopping and len(trials) >= ENOUGH and withhold.mean() > 0.6:
        yield (
            "mostly-stops",
            f"{withhold.mean():.0%} of the trials have a stop signal",
            "Go trials probably carry a delay too: mark the stop trials with --withhold COL=VALUE.",
        )
    if held.all() and len(held) >= (ENOUGH_STOPS if stopping else TOO_MANY_NO_GO):
        yield (
            "no-failed-stops",
            f"none of the {len(held):,} {kind} trials has a response",
            "Their times probably have a column of their own: join the two with --rt A+B.",
        )
    if not held.any() and len(held) >= ENOUGH_STOPS:
        yield (
            "no-stops",
            f"all {len(held):,} {kind} trials have a response",
            "Either a time is logged when there is none (give --deadline, or name the keys with "
            "--response), or the wrong trials are marked (give --withhold COL=VALUE).",
        )
    omitted = go["rt"].isna() & (go["correct"] == 0)
    if len(go) >= ENOUGH and omitted.mean() >= 0.5:
        yield (
            "omissions",
            f"{omitted.sum():,} of the {len(go):,} trials that call for a response have none",
            "Probably some rows are no trials (leave them out with --where), or call for no "
            "response (give --withhold COL=VALUE), or the times are in another column (--rt)."
            + (f" Or --deadline {layout.deadline:g} is too short." if layout.deadline else ""),
        )
    right = go["correct"][go["rt"] > 0] == 1
    if len(right) >= ENOUGH and right.mean() < 1 / 3:
        yield (
            "mostly-errors",
            f"only {right.mean():.0%} of the responses are correct",
            "The coding is probably the other way round: see --correct-value and --correct.",
        )
    # With a single key, or where only stopping is scored, no error is expected.
    expected = not (withhold.any() or layout.correct == "all")
    # Errors can only have been lost among omissions, and a deadline explains those.
    unexplained = omitted.sum() >= FEWEST and layout.deadline is None
    many = len(right) >= TOO_MANY_TO_BE_FLAWLESS and expected and unexplained
    if right.all() and (many or "no-errors" in causes):
        yield (
            "no-errors",
            f"none of the {len(right):,} responses is an error",
            f"The {omitted.sum():,} trials with no time may be errors whose time is in another "
            "column (give --rt A+B), or --correct may name the wrong column.",
        )
