"""Each trial's time, and whether it was correct."""

import pandas as pd

from bgswitch.analysis.reading import (
    cells,
    columns,
    guesses,
    learning,
    responses,
    rows,
    withholding,
)
from bgswitch.analysis.reading.cells import each, refuse
from bgswitch.analysis.reading.doubts import BLANK, Doubt
from bgswitch.analysis.reading.layout import MAX_RT, SECONDS_PER
from bgswitch.analysis.reading.sheet import Sheet
from bgswitch.analysis.stopping import withholding as to_withhold
from bgswitch.common.errors import InputError

USUAL_MEDIANS = {"s": (0.05, 20), "ms": (100, 20_000)}


def rt_column(sheet: Sheet) -> str:
    """With `--rt A+B` it is a new column, of whichever has a time."""
    table, given = sheet.table, sheet.layout.rt
    if given is None:
        if not (names := columns.matching(table, columns.RT_NAME)):
            likely = guesses.rt_column(table)
            message = columns.unrecognised(table, "reaction time", "--rt")
            raise Doubt(message, rt=likely) if likely else Doubt(message, {"rt": BLANK})
        counts = pd.Series({x: columns.positive(table[x]).count() for x in names if len(names) > 1})
        fullest = counts.index[counts == counts.max()]
        return columns.the_one(
            table, names, "rt", "reaction time", "".join(fullest) * (len(fullest) == 1)
        )
    first, *others = columns.several(table, given, "--rt")
    sheet.used |= {first, *others}
    joined, name = table[first], "+".join([first, *others])
    for other in others:
        has, had = cells.reaction_times(table[other]) > 0, cells.reaction_times(joined) > 0
        refuse(
            table[other], has & had, f"where {first!r} has a time too, so they cannot be joined."
        )
        joined = joined.mask(has | (each(joined) == ""), table[other])
    if others:
        sheet.table = table.assign(**{name: joined})
        sheet.used.add(name)
    return name


def score(sheet: Sheet, rt: str, trials: pd.DataFrame, offers: pd.Series | None) -> None:
    """Set `rt`, `correct` and `response`. `offers` are those of probabilistic selection."""
    table, layout = sheet.table, sheet.layout
    response = sheet.given("response") or columns.part_of(table, "response", rt)
    times, withhold = _seconds(sheet, table[rt], trials["participant"]), to_withhold(trials)
    keys = each(table[response]) if response else None
    if response and offers is not None:
        symbols = learning.chosen_symbols(table[response], offers)
        keys = keys if symbols is None else symbols
    timed = times > 0
    marked = _marked_right(sheet, rt, response, timed & ~withhold, trials, keys)
    right = marked & timed & ~withhold

    # The keys may belong to just one of two joined times, and then a blank shows no time-out.
    late = timed & responses.timed_out(
        table, rt, response if rt in sheet.whole else None, right, times
    )
    hidden = late & ~withhold & (times < times[right].quantile(0.9))
    if layout.deadline is not None:
        late |= times.where(right, times + 1e-6) > layout.deadline
    elif not sheet.own:
        responses.refuse_pile_at_the_end(times.where(timed & ~late), right)
    if late.any():
        sheet.notes.append("time-outs that were logged with an RT count as no response")
    answered = timed & ~late
    right &= answered
    early = _premature(sheet, rt, times, withhold, marked, keys)
    trials["rt"] = times.where(answered, times.fillna(0).where(early))
    if sheet.own and "correct" in table and layout.correct is None:
        # Our own files also mark a response that was rightly withheld.
        right |= each(table["correct"]).isin(cells.YES) & (each(table[rt]) == "")
    trials["correct"] = right.mask(withhold, trials["rt"].isna()).astype("int8")
    trials["response"] = "" if keys is None else keys.where(trials["rt"].notna(), "")
    if not sheet.own:
        _look_for_misreadings(sheet, rt, trials, marked, hidden)


def _seconds(sheet: Sheet, column: pd.Series, participants: pd.Series) -> pd.Series:
    """A time of 0 or less keeps its sign."""
    times = cells.reaction_times(column)
    medians = times.where(times > 0).groupby(participants, dropna=False).median().dropna()
    if medians.empty and not sheet.own:
        raise InputError(f"Column {column.name!r} holds no positive time. Is it the --rt?")
    fitting = [unit for unit, span in USUAL_MEDIANS.items() if medians.between(*span).all()]
    unit = sheet.layout.rt_unit or next(iter(fitting), "s" if sheet.own else None)
    if unit is None:
        raise Doubt(
            f"The unit of column {column.name!r} is unclear: participants' medians run from "
            f"{medians.min():g} to {medians.max():g}. Give --rt-unit s or --rt-unit ms.",
            None if medians.median() > 100 else {"rt_unit": BLANK},
            rt_unit="ms",
        )
    seconds = (times * SECONDS_PER[unit]).clip(-MAX_RT, 2 * MAX_RT).round(9)
    refuse(column, seconds > MAX_RT, f"which is more than {MAX_RT:g} s.")
    sheet.notes.append(f"rt: column {column.name!r}, in {unit}")
    return seconds


def _marked_right(
    sheet: Sheet,
    rt: str,
    response: str | None,
    answered: pd.Series,
    trials: pd.DataFrame,
    keys: pd.Series | None,
) -> pd.Series:
    table, layout = sheet.table, sheet.layout
    name = None if layout.correct == "all" and "all" not in table else sheet.given("correct")
    unscored = layout.correct is None and not columns.matching(table, columns.CORRECT)
    if unscored:
        target = sheet.given("target") or columns.part_of(table, "answer", rt)
        if response and target:
            return responses.matches_target(table[response], table[target], sheet.notes)
        if "pair" in trials and keys is not None and (keys == trials["target"]).any():
            sheet.notes.append(f"correct: where {response!r} is the symbol that pays more often")
            return keys == trials["target"]
    if (layout.correct and not name) or (unscored and "nogo" in trials):
        sheet.notes.append("correct: every response")
        return answered
    if not (name := name or columns.correct_column(table[answered | sheet.own], rt)):
        message = columns.unrecognised(table, "correctness", "--correct, or give --correct all")
        likely = guesses.correct_column(table[answered], sheet.used)
        raise Doubt(message, None if likely else {"correct": BLANK}, correct=likely or "all")
    sheet.used.add(name)
    return responses.marked_correct(table[name], answered, layout, sheet.notes)


def _premature(
    sheet: Sheet,
    rt: str,
    times: pd.Series,
    withhold: pd.Series,
    marked: pd.Series,
    keys: pd.Series | None,
) -> pd.Series:
    """Responses before the stimulus. They differ from none only where some are to be withheld."""
    if sheet.own or not withhold.any():
        return (times <= 0) & withhold.any()
    pressed = withholding.pressed_without_a_time(times, withhold, marked, keys)
    # A code such as -1 is no time if trials without a response have it too.
    early = pressed & (times < 0) & ~times.isin(times[withhold & ~pressed])
    untimed = pressed & withhold & ~early
    if untimed.any() and "untimed-responses" not in sheet.layout.accept:
        blank = withhold & ~(times > 0)
        raise withholding.doubt_untimed(sheet.table, rt, untimed, blank, sheet.used)
    return early | untimed


def _look_for_misreadings(
    sheet: Sheet, rt: str, trials: pd.DataFrame, marked: pd.Series, hidden: pd.Series
) -> None:
    """`hidden` are errors of a usual speed that were taken for time-outs."""
    table, withhold, answered = sheet.table, to_withhold(trials), trials["rt"].notna()
    if not withhold.any():
        withholding.refuse_unmarked(table, answered, marked)
    if "slow-errors" not in sheet.layout.accept:
        rows.refuse_slow_errors(table, trials["rt"].mask(withhold), trials["correct"] == 1)
    causes: dict[str, Doubt | None] = {}
    if hidden.sum() >= guesses.FEWEST:
        causes["no-errors"] = Doubt(
            "Wrong trials of a usual speed have no key or are marked as late, and so were taken "
            "for time-outs. Check --response and --correct."
        )
    elif not withhold.any() and trials["correct"][answered].all():
        causes["no-errors"] = withholding.times_elsewhere(table, rt, ~answered, sheet.used)
    if withhold.any() and not answered[withhold].any():
        causes["no-failed-stops"] = withholding.times_elsewhere(table, rt, withhold, sheet.used)
    if (omitted := ~answered & ~withhold).sum() >= (~withhold).sum() / 2:
        elsewhere = withholding.times_elsewhere(table, rt, omitted, sheet.used)
        causes["omissions"] = elsewhere or rows.never_answered(table, omitted)
    sheet.causes = {name: cause for name, cause in causes.items() if cause}
