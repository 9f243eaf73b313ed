"""Steps a batch of basal ganglia circuits in tiles, with the lanes innermost for SIMD.

A tile has `lines`, one for each channel, and one more line, `p`, for parameters and sums. A line
is a run of slots, each `TILE` lanes wide. The compiler vectorises only because slots stand at
constant offsets and `p` is an array of its own: keep both so.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from bgswitch.common.jit import Array, clip, helper, template
from bgswitch.common.noise import normal
from bgswitch.common.parameters import chosen, published
from bgswitch.selection.choice import most_salient
from bgswitch.selection.compiled import Arrays, CompiledSelector, places
from bgswitch.selection.switch import CHOICE, ELAPSED, NONE, SELECTED

TILE, VECTOR = 64, 16
SLOTS = 48
INPUT, SALIENCE = (SLOTS - 1) * TILE, (SLOTS - 2) * TILE  # in a channel's line
LOWEST = (SLOTS - 1) * TILE  # in `p`
ZERO, ONE = np.float32(0), np.float32(1)
NOISE_STEP = 0.001  # s: noise is given as the SD of a sample this long, whatever dt is
SETTLING = 3.0  # s

Prepare = Callable[[Array, int, float], bool]  # (p, lanes, dt) -> a flag for `Step`
Step = Callable[
    [Array, Array, int, float, Array, bool], None
]  # (lines, p, lanes, dt, streams, flag)


def lesion(nucleus: str) -> Any:
    return chosen(0.0, 0, 1, f"share of the {nucleus}'s output that is lost")


class Circuit(CompiledSelector):
    """A selector that opens a gate by lifting GPi's inhibition. GPi is row 0 of its state."""

    dtype = np.float32
    batch_axis = -1
    main_parameter = "dopamine"
    offsets: ClassVar[tuple[float, ...]]
    """Each row's output is its state less this offset."""
    ceilings: ClassVar[tuple[float, ...]]
    least_width: ClassVar[int] = 1
    """With fewer channels than this, the circuit is filled up with silent ones."""

    dopamine: float = published(0.2, 0, 1, "tonic dopamine (λ)", tune=(0, 0.5))
    dopamine_d1: float | None = chosen(None, 0, 1, "dopamine at D1 receptors, if it differs")
    dopamine_d2: float | None = chosen(None, 0, 1, "dopamine at D2 receptors, if it differs")
    criterion: float = published(0.0, 0, 0.15, "GPi output at which a channel is selected")
    input_noise: float = chosen(0.0, 0, 10, "SD of the noise on each salience, per 1 ms sample")
    lesion_gpi: float = lesion("GPi")
    lesion_d1: float = lesion("D1 striatum")
    lesion_d2: float = lesion("D2 striatum")
    lesion_stn: float = lesion("subthalamic nucleus")
    lesion_gpe: float = lesion("GPe")
    lesion_ctx: float = lesion("cortex")
    lesion_vl: float = lesion("thalamus")
    lesion_trn: float = lesion("reticular nucleus")

    @classmethod
    def nuclei(cls) -> tuple[str, ...]:
        """The rows that take part in this model."""
        return cls.rows

    def numbers(self) -> dict[str, float]:
        return {name: self.dopamine if value is None else value for name, value in self}

    def vector(self, channels: int, dt: float) -> list[float]:
        """The parameters, and then the intact model's resting GPi output, the gates' zero."""
        intact = self._without("lesion_").rest(channels, dt)
        return [*self.numbers().values(), max(intact[0, 0] - self.offsets[0], 1e-6)]

    def rest(self, channels: int, dt: float) -> Array:
        return _settled(self._without("noise", "input_noise"), channels, dt)

    def scratch(self, channels: int) -> tuple[Array, Array]:
        return _aligned_lines(max(channels, self.least_width)), _aligned_lines(1)[0]

    @classmethod
    def show(cls, state: Array, parameters: Array) -> dict[str, Array]:
        field = places(cls.model_fields)._asdict()
        return {
            name: np.clip(state[..., row, :] - cls.offsets[row], 0, cls.ceilings[row])
            * (1 - parameters[:, [field[f"lesion_{name}"]]])
            for row, name in enumerate(cls.rows)
            if name in cls.nuclei()
        }

    def _without(self, *prefixes: str) -> "Circuit":
        return self.model_copy(update={name: 0.0 for name, _ in self if name.startswith(prefixes)})


def _aligned_lines(count: int) -> Array:
    """Every slot starts on a cache line, and the padding spreads lines over the cache's sets."""
    size = count * (SLOTS * TILE + 16)
    memory = np.zeros(size + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][:size].reshape(count, -1)


@lru_cache(maxsize=1024)
def _settled(circuit: Circuit, channels: int, dt: float) -> Array:
    state = np.zeros((len(circuit.rows), max(channels, circuit.least_width), 1), np.float32)
    arrays = (
        np.array([*circuit.numbers().values(), 1], np.float32).reshape(-1, 1),
        state,
        np.ones((1, 4), np.uint64),
        np.zeros((1, channels)),
        np.full((3, 1), NONE),
        *circuit.scratch(channels),
    )
    circuit.kernel()(arrays, np.zeros((1, 1, channels)), round(SETTLING / dt), dt, 0)
    return state[..., 0]


P = places(Circuit.model_fields, TILE)


@template
def drive(
    prepare: Prepare,
    step: Step,
    gpi_offset: float,
    arrays: Arrays,
    salience: Array,
    hold: int,
    dt: float,
    responses: int,
) -> None:
    parameters, state, streams, _, marks, lines, p = arrays
    offset = np.float32(gpi_offset)
    for first in range(0, len(streams), TILE):
        lanes = min(TILE, len(streams) - first)
        racing = _undecided(marks, first, lanes) if responses else lanes
        if not racing:
            continue
        noisy = _load(lines, p, parameters, state, first, lanes)
        flag = prepare(p, lanes, dt)
        # Leftover lanes would run one by one; it is quicker to step idle ones up to a full vector.
        width = lanes if lanes < 3 else -(-lanes // VECTOR) * VECTOR
        tile_streams, steps, row = streams[first : first + lanes], 0, 0
        while racing and steps < len(salience) * hold:
            if steps % hold == 0:
                row = steps // hold
                _present(lines, p, salience[row], first, lanes)
            if noisy:
                _add_input_noise(lines[: salience.shape[2]], p, lanes, dt, tile_streams)
            step(lines, p, width, dt, tile_streams, flag)
            steps += 1
            if responses and _any_at_criterion(lines, p, offset, lanes):
                racing -= _finish(arrays, offset, salience[row], first, lanes, responses, steps)
        _store(arrays, offset, salience[row], first, lanes, steps if responses else 0)


@helper
def _undecided(marks: Array, first: int, lanes: int) -> int:
    count = 0
    for lane in range(first, first + lanes):
        count += marks[CHOICE, lane] < 0
    return count


@helper
def _load(lines: Array, p: Array, parameters: Array, state: Array, first: int, lanes: int) -> bool:
    """Copy a tile in. Returns whether any of its lanes has input noise."""
    for field in range(len(parameters)):
        _copy(parameters[field], first, p, field * TILE, lanes)
    for row in range(len(state)):
        for channel in range(len(lines)):
            _copy(state[row, channel], first, lines[channel], row * TILE, lanes)
    noisy = False
    for lane in range(lanes):
        noisy |= p[P.input_noise + lane] > 0
    return noisy


@helper
def _copy(source: Array, start: int, target: Array, to: int, count: int) -> None:
    for lane in range(count):
        target[np.uintp(to + lane)] = source[np.uintp(start + lane)]


@helper
def _present(lines: Array, p: Array, salience: Array, first: int, lanes: int) -> None:
    for channel in range(salience.shape[1]):
        line = lines[channel]
        for lane in range(lanes):
            value = salience[min(first + lane, len(salience) - 1), channel]
            line[INPUT + lane] = line[SALIENCE + lane] = value * p[P.gain + lane]


@helper
def _add_input_noise(lines: Array, p: Array, lanes: int, dt: float, streams: Array) -> None:
    scale = np.sqrt(NOISE_STEP / dt)
    for lane in range(lanes):
        sd = p[P.input_noise + lane] * scale
        if sd > 0:
            for channel in range(len(lines)):
                noise = sd * normal(streams[lane])
                lines[channel, INPUT + lane] = lines[channel, SALIENCE + lane] + noise


@helper
def _gpi(line: Array, p: Array, offset: np.float32, lane: int) -> np.float32:
    return clip(line[lane] - offset, ZERO, ONE) * (ONE - p[P.lesion_gpi + lane])


@helper
def _any_at_criterion(lines: Array, p: Array, offset: np.float32, lanes: int) -> bool:
    for lane in range(lanes):
        p[LOWEST + lane] = ONE
    for channel in range(len(lines)):
        line = lines[channel]
        for lane in range(lanes):
            p[LOWEST + lane] = min(p[LOWEST + lane], _gpi(line, p, offset, lane))
    found = False
    for lane in range(lanes):
        found |= p[LOWEST + lane] <= p[P.criterion + lane]
    return found


@helper
def _select(arrays: Arrays, offset: np.float32, salience: Array, first: int, lane: int) -> int:
    """Update one lane's selection, and leave minus its GPi outputs in its gates."""
    _, _, streams, gate, marks, lines, p = arrays
    index = first + lane
    for channel in range(gate.shape[1]):
        gate[index, channel] = -_gpi(lines[channel], p, offset, lane)
    inputs = salience[min(index, len(salience) - 1)]
    marks[SELECTED, index] = most_salient(
        gate[index], -p[P.criterion + lane], inputs, marks[SELECTED, index], streams[index]
    )
    return marks[SELECTED, index]


@helper
def _finish(
    arrays: Arrays,
    offset: np.float32,
    salience: Array,
    first: int,
    lanes: int,
    responses: int,
    steps: int,
) -> int:
    """Record the choices that this step made, and return their number."""
    marks, p, finished = arrays[4], arrays[6], 0
    for lane in range(lanes):
        if marks[CHOICE, first + lane] < 0 and p[LOWEST + lane] <= p[P.criterion + lane]:
            selected = _select(arrays, offset, salience, first, lane)
            if 0 <= selected < responses:
                marks[CHOICE, first + lane] = selected
                marks[ELAPSED, first + lane] += steps
                finished += 1
    return finished


@helper
def _store(
    arrays: Arrays, offset: np.float32, salience: Array, first: int, lanes: int, raced: int
) -> None:
    parameters, state, _, gate, marks, lines, _ = arrays
    for row in range(len(state)):
        for channel in range(len(lines)):
            _copy(lines[channel], row * TILE, state[row, channel], first, lanes)
    for lane in range(lanes):
        index, per_rest = first + lane, 1.0 / parameters[-1, first + lane]
        _select(arrays, offset, salience, first, lane)
        for channel in range(gate.shape[1]):
            gate[index, channel] = max(0.0, 1 + gate[index, channel] * per_rest)
        if marks[CHOICE, index] < 0:
            marks[ELAPSED, index] += raced
