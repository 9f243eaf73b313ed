"""The benchmark's report. Every conclusion in it is computed from the entries."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from bgswitch.analysis.report import Section, png
from bgswitch.studies.benchmark import figures
from bgswitch.studies.benchmark.agreement import TOLERANCE, agreement
from bgswitch.studies.benchmark.demands_figure import demands_figure
from bgswitch.studies.benchmark.descriptions import (
    DEMANDS,
    LABELS,
    ORIGINS,
    OWN_SCENARIO,
    SCORECARD,
    TESTS,
)
from bgswitch.studies.benchmark.embodied import Measures
from bgswitch.studies.benchmark.entrants import CONTRAST, NO_FEEDBACK, STAGE_ALONE
from bgswitch.studies.benchmark.entry import DOPAMINE, Entry, Version
from bgswitch.studies.benchmark.handicaps import HANDICAPS
from bgswitch.studies.benchmark.plan import FULL, Plan
from bgswitch.studies.benchmark.scores import (
    Score,
    all_parameters,
    best_reached,
    estimate,
    level_with_best,
    ranking,
    tuned_label,
    well_being,
)
from bgswitch.studies.benchmark.switch_tests import channels_for

RACES = ("floor", "pieron", "stroop")  # whose results depend on the level of selection


def sections(
    plan: Plan, entries: Sequence[Entry], handicaps: Mapping[str, Measures], reasons: Sequence[str]
) -> list[Section]:
    left_out = [Section("Selectors that were left out", reasons)] if reasons else []
    if not entries:
        return left_out
    varied = [entry for entry in entries if entry.curve]
    own = [] if plan.built_in else [(name, (name, "", OWN_SCENARIO)) for name in plan.scenarios]
    tests = [(name, test) for name, test in TESTS.items() if plan.built_in or name not in DEMANDS]
    as_they_come = png(demands_figure(plan, entries, "default"))
    return [
        Section(
            "Selectors against demands",
            list(_verdict(plan, entries)),
            [png(demands_figure(plan, entries))],
            [_bests(plan, entries)],
        ),
        *left_out,
        Section("Scorecard", [_method(plan)], tables=[scorecard(entries)]),
        Section("With default parameters", pictures=[as_they_come]),
        *_parts(plan, entries),
        _handicaps(plan, handicaps),
        *(_test(name, *test, entries) for name, test in [*own, *tests]),
        *_damage([entry for entry in entries if entry.damage]),
        *([_bodies(plan, entries)] if "pybullet body" in entries[0].tuned.tests else []),
        *(
            [Section("Each main parameter", pictures=[png(figures.curves(varied))])]
            if varied
            else []
        ),
        _parameters(plan, entries),
    ]


def scorecard(entries: Sequence[Entry]) -> pd.DataFrame:
    ranked, level = ranking(entries), level_with_best(entries)
    rows = [
        {
            "selector": entry.label,
            "well-being, default": _cell(well_being(entry.default)),
            "well-being, tuned": _cell(well_being(entry.tuned)),
            "significantly behind": "no" if entry.label in level else "yes",
            "behind the best (paired)": _cell(
                well_being(ranked[0].tuned) - well_being(entry.tuned)
            ),
            **{LABELS[key]: _cell(entry.tuned.tests["overall"][key]) for key in SCORECARD},
        }
        for entry in ranked
    ]
    return pd.DataFrame(rows)


def _cell(values: np.ndarray | Score) -> str:
    mean, low, high, count = estimate(values)
    if not count:
        return "–"
    digits = 0 if abs(mean) >= 100 else 1 if abs(mean) >= 10 else 3 if abs(mean) < 1 else 2
    interval = f" [{low:.{digits}f},\N{NO-BREAK SPACE}{high:.{digits}f}]" if high > low else ""
    some = not isinstance(values, Score) and count < values.size
    return f"{mean:.{digits}f}{interval}" + f" (n = {count})" * some


def _verdict(plan: Plan, entries: Sequence[Entry]) -> Iterator[str]:
    ranked, level = ranking(entries), level_with_best(entries)[1:]
    best = well_being(ranked[0].tuned)
    yield (
        f"After equal tuning, {ranked[0].label} has the highest well-being: {_cell(best)}. "
        + (f"The difference is not significant for {', '.join(level)}." if level else "")
        + ("Every other selector is significantly behind." if len(ranked) > 1 and not level else "")
    )
    for place, entry in enumerate(ranked, 1):
        if entry.label in ORIGINS:
            behind = f", behind by {_cell(best - well_being(entry.tuned))}" * (place > 1)
            rank = f"number {place} of {len(ranked)}"
            yield f"{entry.label} is {rank}{behind}. {ORIGINS[entry.label]}"
    if plan.effort != FULL:
        yield "This run had less than the full tuning and episodes. Do not publish its ranking."


def _bests(plan: Plan, entries: Sequence[Entry]) -> pd.DataFrame:
    rows = []
    for name in plan.scenarios:
        best = best_reached(entries, name)
        first = max(entries, key=lambda entry: well_being(entry.tuned, name).mean())
        rows.append(
            {"scenario": name}
            | ({"demand": DEMANDS[name]} if plan.built_in else {})
            | {"best reached": _cell(best.well_being), "by": best.label}
            | {
                "best when tuned for all": _cell(well_being(first.tuned, name)),
                "which": first.label,
            }
        )
    return pd.DataFrame(rows)


def _method(plan: Plan) -> str:
    effort, search = plan.effort, plan.effort.search
    arenas = "other arenas" if plan.built_in else "rounds"
    sources = "Dithers come from buridan, and the time to flee and false alarms from ambush. "
    return (
        "Each selector, with the salience curve, was tuned for mean well-being alone, on the "
        f"kinematic body. It has the best result of {effort.tunings} search(es) by CMA-ES, each of "
        f"{search.broad + search.close} generations of {search.candidates} candidates and a scan "
        f"of {search.scanned}, with fresh episodes for every generation. It was then scored on the "
        f"{plan.body} body in {effort.arenas} {arenas} with {effort.seeds_per_arena} other seeds "
        f"each, the same for all (seed {plan.seed}). {sources * plan.built_in}"
        "Brackets hold 95% intervals over arenas and seeds, and for well-being over tuning's luck "
        "too. They are not corrected for the number of comparisons. The best reached is the "
        "highest of many scores, and so a little lucky. "
        "An n is shown where a measure was undefined in some runs, and a dash where it was in all."
    )


def _parts(plan: Plan, entries: Sequence[Entry]) -> Iterator[Section]:
    by_label = {entry.label: entry for entry in entries}
    parts = [label for label in (STAGE_ALONE, NO_FEEDBACK, "basal-ganglia") if label in by_label]
    if CONTRAST not in by_label or not parts:
        return
    rows = [
        {"against": label, "parameters": kind}
        | {
            name: _cell(
                well_being(getattr(by_label[CONTRAST], kind), name)
                - well_being(getattr(by_label[label], kind), name)
            )
            for name in ("overall", *plan.scenarios)
        }
        for label in parts
        for kind in ("default", "tuned")
    ]
    text = (
        f"The well-being that the whole of {CONTRAST} gains over its parts, on paired seeds. "
        "The stage alone opens the gates with no basal ganglia. With no feedback, the thalamus "
        "does not reach the stage. basal-ganglia is the circuit without the stage."
    )
    yield Section("What the ganglia add", [text], tables=[pd.DataFrame(rows)])


def _handicaps(plan: Plan, losses: Mapping[str, Measures]) -> Section:
    text = ["The well-being that is lost with one capacity, between two selectors otherwise alike."]
    for fault in HANDICAPS if plan.built_in else ():
        for name in fault.scenarios:
            lost = losses[fault.label][name]
            seen = "significant" if estimate(lost).ci_low > 0 else "not significant"
            text.append(f"In {name}, “{fault.label}” costs {_cell(lost)}, which is {seen}.")
    rows = [
        {"handicap": fault.label, "pair": fault.how}
        | {name: _cell(lost) for name, lost in losses[fault.label].items()}
        for fault in HANDICAPS
    ]
    return Section("What each world can tell", text, tables=[pd.DataFrame(rows)])


def _parameters(plan: Plan, entries: Sequence[Entry]) -> Section:
    table = all_parameters(plan, entries)
    always = table.groupby(["selector", "parameter"], sort=False)["at_edge"].all()
    at_edge = ", ".join(f"{name} of {selector}" for selector, name in always.index[always])
    text = "The search may leave a declared range by half on either side. " + (
        f"In every tuning, the optimum was at the edge of that for {at_edge}."
        if at_edge
        else "No optimum was at the edge of that in every tuning, unless the edge is a limit."
    )
    return Section("Parameters before and after tuning", [text], tables=[table])


def _test(
    name: str, title: str, question: str, measures: Sequence[str], everyone: Sequence[Entry]
) -> Section:
    entries = [entry for entry in everyone if name in entry.tuned.tests]
    absent = ", ".join(entry.label for entry in everyone if name not in entry.tuned.tests)
    text = [question, f"Left out, as asymmetric or not made for it: {absent}." * bool(absent)]
    if not entries:
        return Section(title, text)
    kinds = ["default"] * (name in entries[0].default.tests) + ["tuned"]
    versions = {
        e.label if kind == "default" else tuned_label(e.label): getattr(e, kind)
        for kind in kinds
        for e in entries
    }
    text.insert(1, " ".join(_extremes(versions, name, measure) for measure in measures[:2]))
    rows = [
        {"selector": entry.label}
        | {f"selected at, {kind}": _level(getattr(entry, kind)) for kind in kinds if name in RACES}
        | {
            f"{LABELS[measure]}, {kind}": _cell(_measured(getattr(entry, kind), name, measure))
            for measure in measures
            for kind in kinds
        }
        for entry in entries
    ]
    pictures = [png(figures.maps(entries))] if name == "distortion" else []
    return Section(title, list(filter(None, text)), pictures, [pd.DataFrame(rows)])


def _measured(version: Version, test: str, measure: str) -> np.ndarray | Score:
    return well_being(version, test) if measure == "well_being" else version.tests[test][measure]


def _level(version: Version) -> float:
    return version.selector.selection_level(channels_for(version.selector))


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
    findings = ["With default parameters, averaged over the scenarios."]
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
            f"({well[worst]:.2f}, against {well['intact']:.2f} intact)."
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
    text = (
        f"Each ran on both bodies, tuned, {plan.effort.body_episodes} times in each scenario. "
        + (
            f"Some differ by more than the tolerance in {', '.join(outside)}."
            if len(outside)
            else "They agree within the tolerance on every measure."
        )
    )
    return Section(
        "The two bodies", [text], [png(figures.bodies(entries, list(TOLERANCE)))], [table]
    )
