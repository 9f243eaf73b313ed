"""The foraging agent: drives, a selector, and behaviours. Only the selector makes one persist."""

from collections.abc import Sequence

import numpy as np

from bgswitch.agent.behaviour import Behaviour
from bgswitch.agent.drives import Drives, drive_table
from bgswitch.agent.mouthfuls import Mouthfuls
from bgswitch.agent.repertoire import Repertoire
from bgswitch.common.jit import Array
from bgswitch.common.noise import Seed
from bgswitch.envs.foraging.task import DT, ForagingTask
from bgswitch.selection import Selector, start


class Forager:
    """A batch of agents, one for each selector and its drives."""

    def __init__(
        self,
        task: ForagingTask,
        selectors: Sequence[Selector],
        drives: Sequence[Drives],
        seed: Seed,
        own: Sequence[Behaviour] = (),
    ) -> None:
        self.repertoire, self._drives = Repertoire(task, own), drive_table(drives)
        self._steps = round(DT / drives[0].selector_step)
        self.switch = start(selectors, self.repertoire.names, dt=DT / self._steps, seed=seed)
        self.switch.expect_rewards(0, 1)  # no food, and ordinary food
        self.salience = np.zeros_like(self.switch.gate)
        self._action = np.zeros((len(selectors), self.repertoire.action_size))
        self.recorded = {"salience": self.salience, "gate": self.switch.gate}
        self._mouthfuls = Mouthfuls(task, self.repertoire.names, len(selectors))

    def act(self, observation: Array) -> Array:
        """A batch of observations in, actions out. The result's array is reused."""
        self._observation = observation
        self.repertoire.fill_saliences(self._drives, observation, self.salience)
        self.repertoire.fill_actions(observation, self.choose(), self._action)
        return self._action

    def choose(self) -> Array:
        """The gates for `salience`, one step later."""
        return self.switch.advance(self.salience, self._steps)

    def learn(self, reward: Array) -> None:
        choice, outcome = self._mouthfuls.taste(self._observation, self.switch.gate, reward)
        if not np.isnan(outcome).all():
            self.switch.learn(choice, outcome)
