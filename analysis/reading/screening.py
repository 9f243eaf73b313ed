"""People and times that look wrong. They are named, and kept."""

import pandas as pd

from bgswitch.analysis.reading.checks import TOO_MANY_TO_BE_FLAWLESS
from bgswitch.analysis.stopping import withholding

FAR = 3  # interquartile ranges beyond a quartile: Tukey's "far out"
TOO_FAST = 0.2  # s
MOST_FAST, MOST_OMITTED, NEAR_CHANCE = 0.1, 0.2, 0.6
FEWEST = 10  # trials, for a share to be remarked on
MOST_NAMED = 20


def suspects(trials: pd.DataFrame) -> list[tuple[str, str]]:
    """Each participant who looks wrong, and why."""
    go = trials[~withholding(trials)]
    rt, who = go["rt"], go["participant"]
    answered = rt.notna()
    found = []

    def shares(of: pd.Series, among: pd.Series) -> pd.Series:
        each = of[among].groupby(who[among], sort=False)
        return each.mean()[each.size() >= FEWEST]

    fast = shares(rt < TOO_FAST, answered)
    omitted = shares(~answered, answered | (go["correct"] == 0))
    right = shares(go["correct"] == 1, answered)
    # Near chance is usual while people learn, and with faint dots.
    least = 0.5 if {"reward", "cue", "coherence"} & set(trials) else NEAR_CHANCE
    for values, words in (
        (fast[fast > MOST_FAST], f"of the times are under {1000 * TOO_FAST:.0f} ms"),
        (omitted[omitted > MOST_OMITTED], "of the trials that call for a response have none"),
        (right[right < least], "of the responses are correct"),
    ):
        found += [(str(name), f"{share:.0%} {words}") for name, share in values.items()]
    sizes = trials["participant"].value_counts(sort=False)
    usual = sizes.median()
    for name, size in sizes[(sizes < usual / 2) | (sizes >= 2 * usual)].items():
        found.append((str(name), f"{size:,} trials, where the median is {usual:,.0f}"))
    return found


def named(heading: str, people: pd.DataFrame) -> list[str]:
    """A line for each `participant` and `why`."""
    lines = [f"{heading}: {name[:60]!r}, {why}" for name, why in people[:MOST_NAMED].to_numpy()]
    more = len(people) - MOST_NAMED
    return lines + [f"{heading}: and {more:,} more"] * (more > 0)


def remarks(trials: pd.DataFrame) -> list[str]:
    rt, notes = trials["rt"].where(trials["rt"] > 0), []
    low, high = (rt.groupby(trials["person"]).transform("quantile", q) for q in (0.25, 0.75))
    far = rt[(rt < low - FAR * (high - low)) | (rt > high + FAR * (high - low))]
    if len(far):
        notes.append(
            f"far outliers: {len(far):,} RTs, from {far.min() * 1000:,.0f} to "
            f"{far.max() * 1000:,.0f} ms, are kept (--min-rt and --max-rt trim)"
        )
    if rt.count() >= TOO_MANY_TO_BE_FLAWLESS and trials["correct"][rt.notna()].all():
        notes.append("no response is an error: were they removed, or is --correct another column?")
    if (trials["rt"] <= 0).any():
        notes.append("premature responses count as responses, but enter no mean and no fit")
    return notes
