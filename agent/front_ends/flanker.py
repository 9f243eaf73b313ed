"""Lee, Pitt and Myung's two ways to control the flanker network's attention.

The network cannot idle, so it starts afresh when it sees a stimulus, and holds that stimulus to
the end of the trial. Only its memory, the control level or the expectancy, carries over.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bgswitch.agent.front_ends.flanker_network import ATTENTION, RESPONSE, UNITS, Outcome, run_trial
from bgswitch.agent.front_ends.front_end import FrontEnd, Pathways, waiting_salience
from bgswitch.common.jit import Array, kernel
from bgswitch.common.noise import Seed, streams
from bgswitch.common.parameters import chosen, published
from bgswitch.envs.trials.stimulus import ABSENT, CENTRE, FLANKS, Percept
from bgswitch.selection import Selector, make_selector

Values = Mapping[str, Any]  # each parameter is a number, or has one for each variant
TRACE_CYCLES = 150  # after which the saliences stand still
LEVEL, LAST = range(2)  # the rows of a memory; LAST is 1 after an incongruent trial, or NaN


class FlankerNetwork(FrontEnd):
    tasks = ("flanker",)
    carries_over = True

    wait: float = waiting_salience(0.25)
    cycle: float = published(0.01, 0.001, 0.1, "length of a cycle", "s", (0.003, 0.03))
    noise: float = published(0.035, 0, 1, "SD of the noise on each net input", tune=(0.005, 0.06))
    threshold: float = published(0.18, 0.01, 1, "response activation at which it decides itself")
    attention: float = chosen(0.15, 0, 1, "input to attention for each unit of control (s)")
    attention_weight: float = published(0.16, 0, 1, "weight between stimulus and attention units")
    first_control: float = published(2.0, 1, 3, "control in the first trial", tune=(1, 3))
    salience: float = chosen(1.5, 0.01, 10, "salience for each unit of response activation")

    def own_selector(self) -> Selector:
        return make_selector("hysteresis", bonus=0.0, floor=self.salience * self.threshold)

    def start(self, responses: int, batch: int, dt: float, seed: Seed, *purpose: int) -> Pathways:
        return FlankerPathways(self, dt, streams(seed, batch, *purpose))

    @classmethod
    def fresh_memory(cls, p: Values, shape: tuple[int, int]) -> Array:
        """(2, groups, variants). The level runs from 0 to 1, as control does from 1 to 3."""
        return np.array([np.full(shape, (p["first_control"] - 1) / 2), np.full(shape, np.nan)])

    @classmethod
    def control(cls, memory: Array) -> Array:
        return 1 + 2 * memory[LEVEL]

    @classmethod
    def lesson(cls, p: Values, memory: Array, incongruent: Array, energy: Array) -> Array:
        """The level towards which a trial moves the memory."""
        raise NotImplementedError

    @classmethod
    def trial(
        cls,
        p: Values,
        memory: Array,
        shown: Array,
        noise: Array,
        cycles: int,
        trace: Array | None = None,
    ) -> Outcome:
        """Run one trial, as `run_trial` does, and update `memory`."""
        outcome = run_trial(p, cls.control(memory), shown, noise, cycles, trace)
        incongruent = (shown[:, [CENTRE]] == 1 - shown[:, [FLANKS]]) * 1.0
        lesson = cls.lesson(p, memory, incongruent, outcome.energy)
        memory[LEVEL] = (p["memory"] * memory[LEVEL] + (1 - p["memory"]) * lesson).clip(0, 1)
        memory[LAST] = incongruent
        return outcome


class ConflictMonitoring(FlankerNetwork):
    """Conflict between the responses raises the next trial's control (Botvinick et al. 2001)."""

    name = "cm-network"

    memory: float = chosen(0.3, 0, 1, "share of the control level that is kept (λ)")
    conflict_gain: float = chosen(32.0, 0, 1000, "control for each unit of energy (a)")
    base_control: float = chosen(1.2, -3, 3, "control with no conflict (b)")

    @classmethod
    def lesson(cls, p: Values, memory: Array, incongruent: Array, energy: Array) -> Array:
        return (p["conflict_gain"] * energy + p["base_control"] - 1) / 2


class Expectancy(FlankerNetwork):
    """Control rises with the belief that the next trial is incongruent (Lee, Pitt & Myung)."""

    name = "eb-network"

    memory: float = chosen(0.8, 0, 1, "share of the belief in a repetition that is kept (λ)")
    bias: float = chosen(0.0, -0.3, 0.3, "leaning towards a repetition (a)")

    @classmethod
    def control(cls, memory: Array) -> Array:
        return 1 + 2 * np.where(memory[LAST] == 0, 1 - memory[LEVEL], memory[LEVEL])

    @classmethod
    def lesson(cls, p: Values, memory: Array, incongruent: Array, energy: Array) -> Array:
        repeated = incongruent == memory[LAST]
        return np.where(np.isnan(memory[LAST]), memory[LEVEL], repeated + p["bias"])


class FlankerPathways(Pathways):
    """Works a trial out when its stimulus appears, and plays it back step by step."""

    def __init__(self, network: FlankerNetwork, dt: float, noise: Array) -> None:
        super().__init__(len(noise))
        self._network, self._p, self._noise = network, dict(network), noise
        self._pace = dt / network.cycle
        self._memory = network.fresh_memory(self._p, (len(noise), 1))
        self._control = network.control(self._memory)
        self._trace = np.zeros((len(noise), TRACE_CYCLES + 1, UNITS), np.float32)
        self._looking = np.zeros(len(noise), bool)
        self._steps = np.full(len(noise), -1)  # since the stimulus appeared

    def begin(self, lanes: Array) -> None:
        self._looking |= lanes

    def run(self, percept: Percept, salience: Array) -> None:
        seen = self._looking & (percept.shown[:, CENTRE] != ABSENT)
        if seen.any():
            memory, noise, trace = self._memory[:, seen], self._noise[seen], self._trace[seen]
            self._control[seen] = self._network.control(memory)
            shown = percept.shown[seen].astype(np.int64)
            self._network.trial(self._p, memory, shown, noise, TRACE_CYCLES, trace)
            self._memory[:, seen], self._noise[seen], self._trace[seen] = memory, noise, trace
            self._looking[seen], self._steps[seen] = False, 0
        _play(self._trace, self._steps, self.busy, self._pace, self._p["salience"], salience)

    def end(self, lanes: Array, decided_after: Array) -> None:
        self._looking[lanes], self._steps[lanes] = False, -1

    def signals(self) -> dict[str, Array]:
        cycle = (self._steps * self._pace).astype(int).clip(0, TRACE_CYCLES)
        units = self._trace[np.arange(len(cycle)), cycle].clip(0) * (self._steps >= 0)[:, None]
        return {
            "arrows": units[:, :RESPONSE],
            "attention": units[:, ATTENTION:],
            "responses": units[:, RESPONSE:ATTENTION],
            "control": (self._control - 1) / 2,
        }


@kernel
def _play(trace: Array, steps: Array, busy: Array, pace: float, scale: float, out: Array) -> None:
    for lane in range(len(steps)):
        if steps[lane] < 0 or not busy[lane]:
            continue
        for step in range(len(out)):
            steps[lane] += 1
            cycle = min(int(steps[lane] * pace + 1e-9), TRACE_CYCLES)
            for response in range(2):
                out[step, lane, response] = scale * max(trace[lane, cycle, RESPONSE + response], 0)
