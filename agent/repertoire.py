"""A forager's behaviours: the built-in ones, which are compiled, and a user's beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bgswitch.agent import steering
from bgswitch.agent.behaviour import Behaviour
from bgswitch.agent.drives import (
    EXPLORE,
    FLEE,
    IN_PYTHON,
    REST,
    SEEK,
    Drives,
    drive_table,
    fill_saliences,
)
from bgswitch.agent.senses import Senses
from bgswitch.common.jit import Array
from bgswitch.envs.foraging.env import spaces
from bgswitch.envs.foraging.layout import MOUTHS
from bgswitch.envs.foraging.resources import BUILT_IN
from bgswitch.envs.foraging.task import ForagingTask


@dataclass(frozen=True)
class Compiled(Behaviour):
    """A behaviour that the kernels can also run for a whole batch, from its kind and resource."""

    plan: tuple[int, int]


def behaviours_of(task: ForagingTask, own: Sequence[Behaviour] = ()) -> list[Behaviour]:
    """A behaviour for each channel. One of `own` takes the place of a built-in namesake."""
    seeking = [(each.behaviour, SEEK, n) for n, each in enumerate(task.inventory.supplies)]
    general = ("flee", FLEE, 0), ("explore", EXPLORE, 0), ("rest", REST, 0)
    built_in = [
        Compiled(name, partial(_salience, plan), partial(_action, plan), (plan[0], plan[1]))
        for name, *plan in (*seeking[: len(BUILT_IN)], *general, *seeking[len(BUILT_IN) :])
    ]
    return list({each.name: each for each in (*built_in, *own)}.values())


class Repertoire:
    """Saliences from observations, and actions from gates, for a batch."""

    def __init__(self, task: ForagingTask, own: Sequence[Behaviour] = ()) -> None:
        inventory, behaviours = task.inventory, behaviours_of(task, own)
        self.names = tuple(each.name for each in behaviours)
        self.needs = {need.name: need.sensed_at for need in inventory.needs}
        self.sights = {supply.name: supply.sensed_at for supply in inventory.supplies}
        self.sources = np.array([(self.needs[s.need], s.sensed_at) for s in inventory.supplies])
        self.dangers = np.array([supply.danger for supply in inventory.supplies])
        self.radius, self.scratch = task.robot.radius, steering.scratch()
        self.action_size = inventory.action_size
        self._plan = np.array([getattr(each, "plan", (IN_PYTHON, 0)) for each in behaviours])
        self._in_python = [(n, b) for n, b in enumerate(behaviours) if not hasattr(b, "plan")]
        self._seen: list[Senses] = []

    def fill_saliences(self, drives: Array, observation: Array, salience: Array) -> None:
        fill_saliences(drives, self._plan, self.sources, self.dangers, observation, salience)
        if self._in_python:
            self._seen = [Senses(self, row, drives[n : n + 1]) for n, row in enumerate(observation)]
        for channel, behaviour in self._in_python:
            salience[:, channel] = [behaviour.bid(seen) for seen in self._seen]

    def fill_actions(self, observation: Array, gate: Array, action: Array) -> None:
        """For the observations that `fill_saliences` last had, if any behaviour is in Python."""
        robot = self.sources, self.radius, self.scratch
        steering.blend(self._plan, *robot, observation, gate, action)
        for channel, behaviour in self._in_python:
            for lane in np.flatnonzero(gate[:, channel] > steering.SHUT):
                wanted = behaviour.numbers(self._seen[lane], (MOUTHS,), (self.action_size,))
                share = gate[lane, channel] / max(gate[lane, gate[lane] > steering.SHUT].sum(), 1)
                action[lane, : len(wanted)] += share * wanted.clip(-1, 1)


def check_behaviour(behaviour: Behaviour, task: ForagingTask | None = None) -> None:
    """Raises a `PluginError` unless the behaviour gives a salience and an action on any senses."""
    task = task or ForagingTask(body="kinematic")
    space, repertoire = spaces(task)[0], Repertoire(task)
    space.seed(0)
    for observation in space.low, space.high, *(space.sample() for _ in range(100)):
        seen = Senses(repertoire, observation, drive_table([Drives()]))
        behaviour.bid(seen)
        behaviour.numbers(seen, (MOUTHS,), (repertoire.action_size,))


def _salience(plan: list[int], seen: Senses) -> float:
    salience, known = np.zeros((1, 1)), (seen._repertoire.sources, seen._repertoire.dangers)
    fill_saliences(seen._drives, np.array([plan]), *known, seen._observation[None], salience)
    return salience.item()


def _action(plan: list[int], seen: Senses) -> Array:
    whole = seen._repertoire
    action, robot = np.zeros((1, whole.action_size)), (whole.sources, whole.radius, whole.scratch)
    steering.blend(np.array([plan]), *robot, seen._observation[None], np.ones((1, 1)), action)
    return action[0]
