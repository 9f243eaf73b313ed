"""Every key changes the result, or is refused.

The keys are found from the models, so a new one is tested too. If it works only together with
another setting, give it a line in `NEEDS`. If it is no number, switch or choice of words, give it
a value in `VALUES`.
"""

import hashlib
from fnmatch import fnmatch
from importlib.util import find_spec
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

from bgswitch.agent.front_ends import FRONT_ENDS
from bgswitch.agent.trial_batch import Batch
from bgswitch.common.errors import InputError
from bgswitch.common.parameters import tables_in
from bgswitch.envs.trials import TASKS
from bgswitch.scenarios import run
from bgswitch.scenarios.cohort import simulate_cohort
from bgswitch.scenarios.files import build_scenario, requested_scenario, task_class
from bgswitch.selection import Circuit, start
from bgswitch.selection.registry import SELECTORS

ELSEWHERE = {
    "format": "it says how to read the file",
    "title": "it is only shown",
    "camera": "it is only shown",
    "task": "each is a case here",
    "selector": "each is a case here",
    "agent.front_end": "each is a case here",
    "selector.allow_saturation": "it only lifts a refusal",
    "behaviours": "test_own_worlds.py",
    "resources.berries.name": "it is only shown",
    "resources.berries.behaviour": "it is only shown",
    "resources.berries.colour": "it is only shown",
}
"""Keys that are not tried, and why."""

PHYSICS = {"body": "pybullet"}
CIRCUIT = {"selector": "basal-ganglia", "selector.selected_at": 0.5}
LEARNS = {"selector.learning_rate": 0.3}
NEEDS = {
    "selector.forgetting": LEARNS,
    "selector.*_gain": LEARNS,
    "selector.initial_value": LEARNS,
    "selector.value_weight": LEARNS,
    "circuit:selector.value_weight": {"selector.learning_rule": "delta"},
    "selector.start_shape": {"selector.start_range": 0.5},
    "selector.learning_rule": LEARNS,
    "selector.critic_rate": LEARNS | {"selector.learning_rule": "dopamine"},
    "selector.weight_limit": LEARNS | {"selector.learning_rule": "dopamine"},
    "resources.berries.regrowth": {"resources.berries.capacity": 0.05},
    "resources.berries.fatal": {"resources.berries.rate": 1.0},
    "resources.berries.away": {"resources.berries.away": 2.0, "resources.berries.stay": 2.0},
    "resources.berries.stay": {"resources.berries.away": 2.0, "resources.berries.stay": 2.0},
    "dropouts.*": {"dropouts.enabled": True},
    "agent.caution": {"resources.berries.danger": 0.05},
    "robot.*": PHYSICS,
    "robot.axle": {"body": "kinematic"},
    "agent.search": {"sight": 0.5},
    "agent.contentment": {"needs.hunger": 0.0, "needs.thirst": 0.0, "resources.berries.start": 0.0},
    "agent.safe_distance": {"agent.alarm_distance": 0.5},
    "jitter": PHYSICS | {"agent.perception": "camera", "trials": 24},
    "agent.perception": PHYSICS | {"jitter": 3.0, "trials": 24},
    "counterbalance": {"participant": 2},
    "repetition": {"blocks": 2, "trials": 20},
    "delays.tail_share": {"delays.tail": 0.1},
    "agent.wait": CIRCUIT,
    "agent.restart": CIRCUIT,
    "agent.no_go": CIRCUIT | {"soas": -0.2},
    "agent.no_go_salience": CIRCUIT | {"agent.no_go": True, "soas": -0.2},
    "*-network:agent.no_go*": {"soas": 0.0},
    "agent.baseline": CIRCUIT,
    "direct:agent.stop_*": CIRCUIT | {"task": "stop-signal", "stop_share": 0.5, "ssd": 0.0},
    "direct:agent.hurry": {"task": "dots"},
    "agent.switch_tau": {"task": "stroop-switching"},
    "agent.inhibition*": {"agent.dynamic_inhibition": True},
    "agent.damage": {"agent.lesions": "semantics"},
    "cohen:agent.learning_rate": {"agent.epochs": 20},
}
"""What else must be set for a key to work. A pattern may begin with a name and a colon."""

VALUES = {
    "changes": [{"at": 0.1, "selector": {"gain": 0.5}}],
    "differences": {"delays": {"moving": 0.5}},
    "people": {"delays": {"moving": [0.1, 0.3]}},
    "arena.start": [0.5, 0.5],
    "arena.food": [[0.0, 1.5]],
    "arena.water": [[0.0, 1.5]],
    "arena.obstacles": [{"at": [-0.7, 0.5]}],
    "resources.berries.at": [[0.0, 1.5]],
    "resources.berries.need": "thirst",
    "robot.urdf": "husky/husky.urdf",
    "robot.*_wheels": ["no_such_joint"],
    "soas": [0.1],
    "jitter": 3.0,
    "modes": ["manual"],
    "selector.weights": [0.1] * 49,
}
"""Another value, where none follows from the key's type."""

FORAGING = {
    "body": "kinematic",
    "duration": 12.0,
    "selector": "hysteresis",
    "arena": {"food": [[-1.2, 0.0]], "water": [[1.2, 0.0]], "obstacles": []},
    "predator": {"interval": 5.0, "stay": 1.0},
    "whims": {"interval": 2.0},
    "resources": [
        {"name": "berries", "need": "sugar", "behaviour": "pick", "at": [[0.0, 0.6]], "start": 0.8}
    ],
}
TRIALS = {"body": "kinematic", "trials": 8, "practice": 0, "selector": "diffusion"}


def keys_of(model, prefix=""):
    """Each key with its table's class, down through the tables."""
    for name, field in model.model_fields.items():
        if name == "resources":
            yield from keys_of(next(tables_in(field.annotation)), "resources.berries.")
        elif (
            name != "selector"
            and get_origin(field.annotation) is not tuple
            and (table := next(tables_in(field.annotation), None))
        ):
            yield from keys_of(table, f"{prefix}{name}.")
        else:
            yield prefix + name, model


def value_of(scenario, key):
    value = scenario
    if key.startswith("agent.") and scenario.task != "foraging":
        return (dict(scenario.model.front_end) | dict(scenario.agent))[key.removeprefix("agent.")]
    for name in key.split("."):
        value = value[0] if name == "berries" else getattr(value, name)
    return value


def words_in(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [word for inner in get_args(annotation) for word in words_in(inner)]


def other_values(case, key, model, now):
    name = key.rpartition(".")[2]
    if given := matching(VALUES, case, key):
        return given
    if isinstance(now, bool):
        return [not now]
    if words := words_in(model.model_fields[name].annotation):
        return [[word] if isinstance(now, tuple) else word for word in words if word != now]
    if isinstance(now, tuple) and len(now) > 1:
        return [now[:1], now[::-1]]
    assert model.bounds(name), f"Give {key} a line in VALUES."
    low, high = model.bounds(name)
    tried = [now / 2, now * 2, now / 10, now * 10, 0] if now else [0.1, 0.5, 2, 20]
    whole = int in (annotation := model.model_fields[name].annotation, *get_args(annotation))
    tried = [(round if whole else float)(min(max(value, low), high)) for value in tried]
    return [value for value in dict.fromkeys(tried) if value != now]


def matching(table, case, key):
    return [table[x] for x in table if fnmatch(key, x) or fnmatch(f"{case}:{key}", x)]


def digest(*arrays):
    return hashlib.sha256(b"".join(np.ascontiguousarray(x).tobytes() for x in arrays)).digest()


def of_a_run(scenario):
    result = run(scenario, scenario.seed)
    tables = [table.to_csv() for table in result.tables.values()]
    if scenario.task != "foraging" and (scenario.differences or scenario.people):
        tables.append(simulate_cohort(scenario, 2, 0)[0].to_csv())
    return digest(result.trace[:]), tables


def of_a_front_end(scenario):
    """The robot's trials, without its body."""
    answers = Batch(scenario, scenario.schedule(0)).run(scenario.model, 0, in_order=True)
    return digest(answers.choice, answers.rt)


def of_a_selector(scenario):
    """Its gates, choices and times, over bids that change and that are rewarded."""
    rng, seen = np.random.default_rng(0), []
    switch = start(scenario.selector, ["eat", "drink", "flee"], batch=16, seed=0)
    for size in 1, 0.6, 1, 0.3, 1, 1:
        bids = size * rng.random((16, 3))
        switch.rearm()
        switch.race(bids, 100)
        seen += [switch.decision_time, switch.advance(bids, 300).copy()]
        switch.learn(bids.argmax(axis=1), rng.normal(0.5, 1, 16))
    return digest(*seen)


def assert_every_key_works(case, table, keys, outcome):
    results = {}

    def result(settings):
        if (name := repr(settings)) not in results:
            results[name] = outcome(requested_scenario(table, settings, None, None))
        return results[name]

    assert result({}) == outcome(requested_scenario(table, {}, None, None))  # or all would differ
    idle = []
    for key, model in keys:
        base = {k: v for each in matching(NEEDS, case, key) for k, v in each.items()}
        if key in ELSEWHERE or (
            not find_spec("pybullet") and (key == "body" or base.get("body") == "pybullet")
        ):
            continue
        now, accepted = value_of(build_scenario(table, base), key), False
        for value in other_values(case, key, model, now):
            try:
                changed = result(base | {key: value})
            except InputError:
                continue
            if changed != result(base):
                break
            accepted = True
        else:
            idle += [key] * accepted
    assert not idle, f"These keys are accepted, and change nothing: {', '.join(idle)}"


def test_foraging():
    assert_every_key_works("foraging", FORAGING, keys_of(task_class({})), of_a_run)


@pytest.mark.parametrize("name", TASKS.built_in)
def test_a_task(name):
    table = TRIALS | {"task": name}
    keys = list(keys_of(task_class(table)))
    # No task reads the keys of the robot, so one serves for all.
    own = keys if name == "flanker" else [x for x in keys if x[0] in TASKS[name].model_fields]
    assert_every_key_works(name, table, own, of_a_run)


@pytest.mark.parametrize("name", FRONT_ENDS.built_in)
def test_a_front_end(name):
    kind = FRONT_ENDS[name]
    task = "stroop" if "colour" in kind.tasks else "flanker"
    table = TRIALS | {"task": task, "agent": {"front_end": name}}
    assert_every_key_works(name, table, keys_of(kind, "agent."), of_a_front_end)


@pytest.mark.parametrize("name", SELECTORS.built_in)
def test_a_selector(name):
    table = {"body": "kinematic", "selector": name}
    case = "circuit" if issubclass(SELECTORS[name], Circuit) else name
    assert_every_key_works(case, table, keys_of(SELECTORS[name], "selector."), of_a_selector)
