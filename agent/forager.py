"""The foraging agent: drives, a selector, and behaviours. Only the selector has state."""

from collections.abc import Sequence

import numpy as np

from bgswitch.agent import behaviours
from bgswitch.agent.drives import BEHAVIOURS, Drives, feel
from bgswitch.common.jit import Array
from bgswitch.common.noise import Seed
from bgswitch.envs.foraging.task import DT
from bgswitch.selection import Selector, start

SELECTOR_DT = 0.001
SELECTOR_STEPS = round(DT / SELECTOR_DT)


class Forager:
    """A batch of agents, one for each selector given."""

    channels = BEHAVIOURS

    def __init__(
        self, selectors: Sequence[Selector], drives: Drives | None = None, seed: Seed = 0
    ) -> None:
        self.switch = start(selectors, len(BEHAVIOURS), dt=SELECTOR_DT, seed=seed)
        self._drives = (drives or Drives()).arguments()
        self._scratch = behaviours.scratch()
        self.salience = np.zeros_like(self.switch.gate)
        self._action = np.zeros((len(selectors), 4))
        self.recorded = {"salience": self.salience, "gate": self.switch.gate}

    def act(self, observation: Array) -> Array:
        """Observations (batch, 27) in, actions (batch, 4) out. The result's array is reused."""
        feel(self._drives, observation, self.salience)
        gate = self.switch.advance(self.salience, SELECTOR_STEPS)
        behaviours.blend(observation, gate, self._action, self._scratch)
        return self._action
