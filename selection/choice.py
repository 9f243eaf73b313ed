"""Picking a winner. An exact tie keeps the incumbent, or else falls by chance."""

import numpy as np

from bgswitch.common.jit import Array, helper
from bgswitch.common.noise import uniform
from bgswitch.selection.switch import NONE


@helper
def top_two(values: Array) -> tuple[float, float]:
    first = second = -np.inf
    for channel in range(len(values)):
        second = max(second, min(first, values[channel]))
        first = max(first, values[channel])
    return first, second


@helper
def holder(values: Array, top: float, incumbent: int, stream: Array) -> int:
    """The channel whose value is `top`."""
    if incumbent >= 0 and values[incumbent] == top:
        return incumbent
    winner, tied = NONE, 0
    for channel in range(len(values)):
        if values[channel] == top:
            tied += 1
            if tied == 1 or uniform(stream) * tied < 1:
                winner = channel
    return winner


@helper
def highest_from(values: Array, level: float, incumbent: int, stream: Array) -> int:
    """The channel with the highest value, if that has reached `level`."""
    top = top_two(values)[0]
    return holder(values, top, incumbent, stream) if top >= level else NONE


@helper
def most_salient(
    open_to: Array, level: float, salience: Array, incumbent: int, stream: Array
) -> int:
    """The most salient channel among those whose `open_to` has reached `level`."""
    winner, tied = NONE, 0
    if incumbent >= 0 and open_to[incumbent] >= level:
        winner = incumbent
    for channel in range(len(open_to)):
        if open_to[channel] < level:
            continue
        if winner == NONE or salience[channel] > salience[winner]:
            winner, tied = channel, 1
        elif salience[channel] == salience[winner] and winner != incumbent:
            tied += 1
            if uniform(stream) * tied < 1:
                winner = channel
    return winner


@helper
def strongest_open(gate: Array, salience: Array, incumbent: int, stream: Array) -> int:
    """The channel with the largest gate, if that is more than half open."""
    top = top_two(gate)[0]
    return most_salient(gate, top, salience, incumbent, stream) if top > 0.5 else NONE
