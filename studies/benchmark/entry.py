"""Everything that the benchmark does with one entrant, once it is tuned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bgswitch.common.jit import Array
from bgswitch.common.parameters import within
from bgswitch.envs.physics import has_pybullet
from bgswitch.selection import Circuit, Selector
from bgswitch.studies.benchmark import switch_tests
from bgswitch.studies.benchmark.embodied import Contender, Measures, on_body, overall, score
from bgswitch.studies.benchmark.entrants import Entrant
from bgswitch.studies.benchmark.plan import Plan
from bgswitch.studies.benchmark.tuning import Space, Tuning, best_first, luck, specialise
from bgswitch.studies.dots_scores import dots_scores
from bgswitch.studies.stroop_scores import stroop_scores

DOPAMINE = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
LESIONS = (0.5, 1.0)
BODIES = ("kinematic", "pybullet")


@dataclass
class Version:
    """An entrant with default or tuned parameters. Measures of foraging are (arenas, seeds)."""

    selector: Selector
    tests: dict[str, Measures] = field(default_factory=dict)
    map: Array = field(default_factory=lambda: np.empty(0))
    luck: dict[str, float] = field(default_factory=dict)
    """What tuning's luck adds to the interval of well-being, in each scenario."""


@dataclass(frozen=True)
class Entry:
    label: str
    default: Version
    tuned: Version
    tunings: list[Tuning]
    """Best first."""
    specialists: dict[str, Array]
    """Its well-being in each scenario, when tuned for that one alone."""
    curve: dict[float, Measures]
    """The tuned selector, as its main parameter varies."""
    damage: dict[str, Measures]
    """The default circuit, under each `parameter=value` of dopamine and lesions."""


def enter(plan: Plan, entrant: Entrant, tunings: Sequence[Tuning]) -> Entry:
    effort, untuned = plan.effort, Contender(entrant.selector)
    tunings = best_first(plan, entrant, tunings)
    robots = [untuned.but(each.values) for each in tunings]
    best, robot = tunings[0], robots[0]
    default, tuned = _without_body(plan, untuned.selector), _without_body(plan, robot.selector)
    if _fits(entrant.selector, 2):
        fixed = [key.removeprefix("selector.") for key in entrant.fixed]
        tuned.tests["dots"] = dots_scores(entrant.selector, plan.seed, effort.few_trials, fixed)
    specialists: dict[str, Array] = {}
    scores = {}
    for name in plan.scenarios:
        own = []
        if effort.specialists and len(plan.scenarios) > 1:
            own = [untuned.but(specialise(plan, entrant, best, name, effort.specialists).values)]
        scores[name] = score(plan, name, [untuned, *robots, *own], effort.arenas)
        specialists |= {name: scores[name]["well_being"][-1]} if own else {}
    scores["overall"] = overall(plan, scores)
    for name, each in scores.items():
        default.tests[name], tuned.tests[name] = _of_robot(each, 0), _of_robot(each, 1)
        tuned.luck[name] = luck(each["well_being"][1 : 1 + len(robots)].mean(axis=(1, 2)))
    if effort.body_episodes and has_pybullet():
        tuned.tests |= {f"{body} body": on_body(plan, robot, body) for body in BODIES}
    curve, damage = _curve(plan, entrant, robot, effort.curve_points), _damage(entrant)
    variants = _variants(plan, curve | damage)
    return Entry(
        *(entrant.label, default, tuned, tunings, specialists),
        {value: variants[value] for value in curve if variants},
        {name: variants[name] for name in damage if variants},
    )


def _variants(plan: Plan, robots: Mapping[Any, Contender]) -> dict[Any, Measures]:
    if not robots or not (arenas := plan.effort.variant_arenas):
        return {}
    scores = {name: score(plan, name, [*robots.values()], arenas) for name in plan.scenarios}
    main = overall(plan, scores)
    return {key: _of_robot(main, index) for index, key in enumerate(robots)}


def _fits(selector: Selector, channels: int) -> bool:
    """The tests other than foraging have channels that are all alike."""
    return selector.symmetric and not selector.misfit(channels)


def _without_body(plan: Plan, selector: Selector) -> Version:
    version, arguments = Version(selector), (selector, plan.effort.replicates, plan.seed)
    if _fits(selector, switch_tests.channels_for(selector)):
        version.map = switch_tests.selection_map(*arguments)
        version.tests = {test.__name__: test(*arguments) for test in switch_tests.TESTS}
        version.tests["distortion"] = switch_tests.distortion(version.map)
    if _fits(selector, 2) and _fits(selector, 3):
        version.tests["stroop"] = stroop_scores(selector, plan.seed, plan.effort.few_trials)
    return version


def _curve(plan: Plan, entrant: Entrant, robot: Contender, points: int) -> dict[float, Contender]:
    key, searched = f"selector.{robot.selector.main_parameter}", Space.of(plan, entrant).spans
    values = within(searched[key][0], np.linspace(0, 1, points)).tolist() if key in searched else []
    return {value: robot.but({key: value}) for value in values}


def _damage(entrant: Entrant) -> dict[str, Contender]:
    if not isinstance(selector := entrant.selector, Circuit) or entrant.is_variant:
        return {}
    robot = Contender(selector)
    changes = [("dopamine", level) for level in DOPAMINE]
    changes += [(f"lesion_{nucleus}", loss) for nucleus in selector.stimulable for loss in LESIONS]
    changed = {f"{key}={value:g}": robot.but({f"selector.{key}": value}) for key, value in changes}
    return {"intact": robot} | changed


def _of_robot(measures: Measures, index: int) -> Measures:
    return {name: values[index] for name, values in measures.items()}
