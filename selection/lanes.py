"""Steps a batch one lane at a time, for selectors that open one gate fully or none."""

from collections.abc import Callable
from typing import ClassVar, Literal

import numpy as np

from bgswitch.common.jit import Array, helper, template
from bgswitch.common.parameters import chosen, option
from bgswitch.selection.compiled import Arrays, CompiledSelector, places
from bgswitch.selection.switch import CHOICE, ELAPSED, SELECTED

# (parameters, state, salience, incumbent, dt, stream) -> the winning channel, or -1
Rule = Callable[[Array, Array, Array, int, float, Array], int]


class Accumulating(CompiledSelector):
    """A model made for one decision from a reset, with a rule for what follows that decision.

    Row 0 of its state is the evidence. Any other rows hold what it draws once for each decision.
    """

    rows: ClassVar[tuple[str, ...]] = ("evidence",)
    max_dt = 0.02
    main_parameter = "threshold"
    cleared_between_trials = True
    evidence_meaning: ClassVar[str] = "evidence"

    after_choice: Literal["reset", "keep"] = option(
        "reset", "hold the choice while the evidence restarts, or never clear the evidence"
    )
    threshold: float = chosen(1.0, 0.001, 100, "evidence that makes a choice", tune=(0.1, 4))

    @property
    def bound(self) -> float:
        """The level of the signal `evidence` at which a channel is chosen."""
        return self.threshold

    def numbers(self) -> dict[str, float]:
        return {**dict(self), "after_choice": float(self.after_choice == "keep")}

    @classmethod
    def show(cls, state: Array, parameters: Array) -> dict[str, Array]:
        return {"evidence": state[..., 0, :]}


_KEEP = places(Accumulating.model_fields).after_choice


@helper
def overshoot(noise: float, dt: float) -> float:
    """How far to pull a bound in, so that steps of `dt` cross it when a continuous path would.

    The constant is Siegmund's: the mean overshoot of a Gaussian random walk.
    """
    return 0.5826 * noise * np.sqrt(dt)


@template
def drive(
    rule: Rule,
    accumulating: bool,
    arrays: Arrays,
    salience: Array,
    hold: int,
    dt: float,
    responses: int,
) -> None:
    parameters, state, streams, gate, marks = arrays
    for lane in range(len(state)):
        if responses and marks[CHOICE, lane] >= 0:
            continue
        p, x, stream, selected = parameters[lane], state[lane], streams[lane], marks[SELECTED, lane]
        column, steps, decided = min(lane, salience.shape[1] - 1), 0, False
        for row in range(len(salience)):
            inputs = salience[row, column]
            for _ in range(hold):
                winner = rule(p, x, inputs, selected, dt, stream)
                steps += 1
                if not accumulating:
                    selected = winner
                elif winner >= 0:
                    _follow_choice(x, p[_KEEP] > 0, winner != selected)
                    selected = winner
                decided = 0 <= selected < responses
                if decided:
                    break
            if decided:
                marks[CHOICE, lane] = selected
                break
        marks[SELECTED, lane] = selected
        if responses:
            marks[ELAPSED, lane] += steps
        for channel in range(gate.shape[1]):
            gate[lane, channel] = channel == selected


@helper
def _follow_choice(x: Array, keep: bool, changed: bool) -> None:
    if changed or not keep:
        for row in range(int(keep), len(x)):
            for channel in range(x.shape[1]):
                x[row, channel] = 0
