"""The benchmark's report. Every conclusion in it is computed from the entries."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from bgswitch.analysis.report import Section, png
from bgswitch.studies.benchmark import figures
from bgswitch.studies.benchmark.agreement import TOLERANCE, agreement
from bgswitch.studies.benchmark.descriptions import LABELS, SCORECARD, TESTS
from bgswitch.studies.benchmark.entry import DOPAMINE, Entry, Version
from bgswitch.studies.benchmark.plan import FULL, Plan
from bgswitch.studies.benchmark.scores import estimate, parameters_table, tuned_label


def sections(plan: Plan, entries: Sequence[Entry], faults: Sequence[str]) -> list[Section]:
    left_out = [Section("Selectors that failed and were left out", faults)] if faults else []
    if not entries:
        return left_out
    ranked = ranking(entries)
    opening = [*_verdict(ranked), *_reading(plan, entries)]
    return [
        Section("Dithering against interruption", opening, [png(figures.trade_off(entries))]),
        *left_out,
        Section("Scorecard", [_method(plan)], tables=[scorecard(entries)]),
        *(_test(name, entries) for name in TESTS),
        *_damage([entry for entry in entries if entry.damage]),
        _bodies(plan, entries),
        Section("Parameters before and after tuning", tables=[parameters_table(entries)]),
    ]


def ranking(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: -_well_being(entry.tuned).mean())


def scorecard(entries: Sequence[Entry]) -> pd.DataFrame:
    ranked = ranking(entries)
    rows = [
        {
            "selector": entry.label,
            "well-being, default": _cell(_well_being(entry.default)),
            "well-being, tuned": _cell(_well_being(entry.tuned)),
            "behind the best (paired)": _cell(
                _well_being(ranked[0].tuned) - _well_being(entry.tuned)
            ),
            **{LABELS[key]: _cell(entry.tuned.tests["overall"][key]) for key in SCORECARD},
        }
        for entry in ranked
    ]
    return pd.DataFrame(rows)


def _well_being(version: Version) -> np.ndarray:
    return version.tests["overall"]["well_being"]


def _cell(values: np.ndarray) -> str:
    mean, low, high, count = estimate(values)
    if not count:
        return "–"
    digits = 0 if abs(mean) >= 100 else 1 if abs(mean) >= 10 else 3 if abs(mean) < 1 else 2
    interval = f" [{low:.{digits}f},\N{NO-BREAK SPACE}{high:.{digits}f}]" if high > low else ""
    return f"{mean:.{digits}f}{interval}" + (f" (n = {count})" if count < values.size else "")


def _verdict(ranked: Sequence[Entry]) -> Iterator[str]:
    best = _well_being(ranked[0].tuned)
    level = [e.label for e in ranked[1:] if not estimate(best - _well_being(e.tuned)).ci_low > 0]
    yield (
        f"After equal tuning, {ranked[0].label} has the highest well-being: {_cell(best)}. "
        + (f"It cannot be told apart from {', '.join(level)}." if level else "")
        + ("Every other selector is reliably behind it." if len(ranked) > 1 and not level else "")
    )
    for place, entry in enumerate(ranked, 1):
        if entry.damage and place > 1:
            behind = _cell(best - _well_being(entry.tuned))
            yield (
                f"The best basal ganglia model, {entry.label}, is number {place} of "
                f"{len(ranked)}, behind by {behind}."
            )
            break


def _reading(plan: Plan, entries: Sequence[Entry]) -> Iterator[str]:
    yield (
        "Each curve is a tuned selector as its main parameter crosses its range. Dithers come from "
        "buridan, interruption from predator and false alarms from whims; survival and idleness "
        "are averaged over all four scenarios. A selector that never acts never dithers, so read "
        "each marker's size and shape before its place."
    )
    unplaced = sum(not estimate(p["interruption_s"]).n for e in entries for p in e.curve.values())
    if unplaced:
        yield f"{unplaced} settings are not drawn: the robot never fed, so the predator never came."
    if plan.effort != FULL:
        yield "This run had less than the full tuning and episodes. Do not publish its ranking."


def _method(plan: Plan) -> str:
    effort = plan.effort
    return (
        "Each selector was tuned for well-being alone by differential evolution: "
        f"{effort.generations} generations of {effort.candidates} candidates, each on "
        f"{effort.training_seeds} seeds of four scenarios, on the kinematic body. It was then "
        f"scored on the {plan.body} body in {effort.arenas} other arenas with "
        f"{effort.seeds_per_arena} other seeds each, the same for all (seed {plan.seed}). "
        "Columns after the first are for tuned parameters. Brackets hold 95% "
        "bootstrap intervals over arenas and seeds, not corrected for the number of comparisons. "
        "An n is shown where a measure was undefined in some runs, and a dash where it was in all."
    )


def _test(name: str, entries: Sequence[Entry]) -> Section:
    title, question, measures = TESTS[name]
    versions = {e.label: e.default for e in entries} | {
        tuned_label(e.label): e.tuned for e in entries
    }
    findings = " ".join(_extremes(versions, name, measure) for measure in measures[:2])
    rows = [
        {"selector": entry.label}
        | {
            f"{LABELS[measure]}, {kind}": _cell(version.tests[name][measure])
            for measure in measures
            for kind, version in (("default", entry.default), ("tuned", entry.tuned))
        }
        for entry in entries
    ]
    pictures = [png(figures.maps(entries))] if name == "distortion" else []
    return Section(title, [question, findings], pictures, [pd.DataFrame(rows)])


def _extremes(versions: dict[str, Version], test: str, measure: str) -> str:
    means = pd.Series({name: estimate(v.tests[test][measure]).mean for name, v in versions.items()})
    label = LABELS[measure][0].upper() + LABELS[measure][1:]
    if means.isna().all():
        return f"{label} is undefined for every selector."

    def holders(value: float) -> str:
        names = list(means.index[np.isclose(means, value)])
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        return f"{float(f'{value:.3g}'):g} ({', '.join(names[:3])}{more})"

    return f"{label} runs from {holders(means.min())} to {holders(means.max())}."


def _damage(circuits: Sequence[Entry]) -> Iterator[Section]:
    if not circuits:
        return
    findings = ["With default parameters, averaged over the four scenarios."]
    for entry in circuits:
        low, high = (entry.damage[f"dopamine={level:g}"] for level in (DOPAMINE[0], DOPAMINE[-1]))
        changes = [
            f"{LABELS[key]} from {low[key].mean():.2f} to {high[key].mean():.2f}"
            for key in figures.DAMAGE
        ]
        well = {name: found["well_being"].mean() for name, found in entry.damage.items()}
        worst = min((name for name in well if "lesion" in name), key=well.__getitem__)
        findings.append(
            f"{entry.label}: from dopamine {DOPAMINE[0]:g} to {DOPAMINE[-1]:g}, "
            f"{', '.join(changes)}. No lesion lowers well-being more than {worst} "
            f"({well[worst]:.2f}, against {_well_being(entry.default).mean():.2f} intact)."
        )
    rows = [
        {"selector": entry.label, "change": name}
        | {LABELS[key]: _cell(found[key]) for key in (*figures.DAMAGE, "well_being")}
        for entry in circuits
        for name, found in entry.damage.items()
    ]
    yield Section(
        "Dopamine and lesions", findings, [png(figures.dopamine(circuits))], [pd.DataFrame(rows)]
    )


def _bodies(plan: Plan, entries: Sequence[Entry]) -> Section:
    table = agreement(entries)
    outside = table["measure"][table["outside the tolerance"] != "none"]
    text = f"Each tuned selector ran on both bodies (n = {plan.effort.body_episodes}). " + (
        f"Some differ by more than the tolerance in {', '.join(outside)}."
        if len(outside)
        else "They agree within the tolerance on every measure."
    )
    return Section(
        "The two bodies", [text], [png(figures.bodies(entries, list(TOLERANCE)))], [table]
    )
