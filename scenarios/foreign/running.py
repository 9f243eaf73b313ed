"""`run_in`."""

from collections.abc import Iterable
from typing import Any

import gymnasium

from bgswitch.agent import Behaviour
from bgswitch.common.errors import InputError
from bgswitch.common.noise import seed_or_fresh
from bgswitch.scenarios.foreign.agent import ForeignAgent
from bgswitch.scenarios.foreign.scenario import ForeignScenario
from bgswitch.scenarios.foreign.world import ForeignWorld
from bgswitch.scenarios.result import Result
from bgswitch.scenarios.session import Session
from bgswitch.selection import Selector, find_selector, start


def run_in(
    env: gymnasium.Env[Any, Any],
    behaviours: Iterable[Behaviour],
    selector: str | Selector = ForeignScenario.default_selector,
    dt: float | None = None,
    seed: int | None = None,
    idle: Any = None,
    max_steps: int = 100_000,
) -> Result:
    """One episode of any Gymnasium environment, with a selector choosing among `behaviours`.

    `dt` is the time of one step, by default from the environment's `render_fps`. `idle` is the
    action, or a function that gives it, for when no behaviour is selected; only a Box of actions
    can do without. With `render_mode="rgb_array"`, the result has the environment's pictures.
    """
    behaviours = list(behaviours)
    if not isinstance(env, gymnasium.Env):
        raise InputError(f"Give one environment, as from gymnasium.make, not {env!r}.")
    if not all(isinstance(each, Behaviour) for each in behaviours):
        raise InputError("Give a list of Behaviour(name, salience, action).")
    if dt is None and not env.metadata.get("render_fps"):
        raise InputError("Give dt, the seconds that one step of the environment stands for.")
    name = env.spec.id if env.spec else type(env.unwrapped).__name__
    scenario = ForeignScenario.parse(
        {
            "task": "gymnasium",
            "title": name,
            "environment": name,
            "max_steps": max_steps,
            "dt": 1 / env.metadata["render_fps"] if dt is None else dt,
            "seed": seed_or_fresh(seed),
            "selector": find_selector(selector),
            "behaviours": [each.name for each in behaviours],
        }
    )
    switch = start(scenario.selector, scenario.channels, dt=scenario.dt, seed=[scenario.seed])
    agent = ForeignAgent(switch, behaviours, env.action_space, idle)
    world = ForeignWorld(env, scenario.dt, max_steps, scenario.seed)
    session = Session(scenario, world, agent)
    session.trace.pictures = world.pictures
    session.advance()
    return session.result()
