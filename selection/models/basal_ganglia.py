"""The basal ganglia of Gurney, Prescott and Redgrave, with Humphries and Gurney's thalamic loop."""

from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.noise import normal
from bgswitch.common.parameters import chosen, published
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.tiles import INPUT, NOISE_STEP, ONE, SLOTS, TILE, ZERO, Circuit, drive

NUCLEI = ("gpi", "d1", "d2", "stn", "gpe", "ctx", "vl", "trn")
OFFSETS = (-0.2, 0.2, 0.2, -0.25, -0.2, 0.0, 0.0, 0.0)


def _weight(value: float, link: str, high: float = 2, tune: Any = None) -> Any:
    return published(value, 0, high, f"weight of {link}", tune=tune)


class BasalGanglia(Circuit):
    """Basal ganglia in a thalamocortical loop (Humphries & Gurney 2002)."""

    name = "basal-ganglia"
    channel_range = (1, 64)
    rows = NUCLEI
    offsets = OFFSETS
    ceilings = (1.0,) * len(NUCLEI)

    noise: float = chosen(0.0, 0, 10, "SD of the noise on each nucleus's output, per 1 ms sample")
    rate: float = published(25.0, 1, 100, "how fast every unit follows its input", "1/s")
    salience_to_input: float = _weight(0.5, "salience to striatum and STN")
    ctx_to_input: float = _weight(0.5, "cortex to striatum and STN", tune=(0.2, 0.8))
    gpe_to_stn: float = _weight(1.0, "GPe to STN")
    stn_to_pallidum: float = _weight(0.8, "every STN unit to GPe and GPi", 1.1)
    d2_to_gpe: float = _weight(1.0, "D2 striatum to GPe")
    d1_to_gpi: float = _weight(1.0, "D1 striatum to GPi")
    gpe_to_gpi: float = _weight(0.4, "GPe to GPi", 0.7)
    salience_to_ctx: float = _weight(1.0, "salience to cortex")
    vl_to_ctx: float = _weight(1.0, "thalamus to cortex")
    ctx_to_vl: float = _weight(1.0, "cortex to thalamus")
    gpi_to_vl: float = _weight(1.0, "GPi to thalamus")
    trn_to_own_vl: float = _weight(0.1, "TRN to its own channel's thalamus")
    trn_to_other_vl: float = _weight(0.7, "TRN to the other channels' thalamus")
    ctx_to_trn: float = _weight(1.0, "cortex to TRN")
    vl_to_trn: float = _weight(1.0, "thalamus to TRN")
    gpi_to_trn: float = _weight(0.0, "GPi to TRN")

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


def _preset(name: str, value: float) -> Any:
    _, high = BasalGanglia.bounds(name) or (0, 2)
    return published(value, 0, high, BasalGanglia.model_fields[name].description or "")


class BasalGanglia2001(BasalGanglia):
    """Basal ganglia alone, with no loop and no persistence (Gurney, Prescott & Redgrave 2001)."""

    name = "basal-ganglia-2001"

    gain: float = chosen(1.0, 0, 1000, "multiplies every salience", tune=(0.5, 3))
    salience_to_input: float = _preset("salience_to_input", 1.0)
    ctx_to_input: float = _weight(0.0, "cortex to striatum and STN")
    stn_to_pallidum: float = _preset("stn_to_pallidum", 0.9)
    gpe_to_gpi: float = _preset("gpe_to_gpi", 0.3)

    @classmethod
    def nuclei(cls) -> tuple[str, ...]:
        return NUCLEI[:5]


class BasalGanglia2006(BasalGanglia):
    """The basal ganglia of Prescott et al.'s 2006 robot, in Girard's re-implementation."""

    name = "basal-ganglia-2006"

    stn_to_pallidum: float = _preset("stn_to_pallidum", 0.9)
    gpe_to_gpi: float = _preset("gpe_to_gpi", 0.3)
    trn_to_own_vl: float = _preset("trn_to_own_vl", 0.125)
    trn_to_other_vl: float = _preset("trn_to_other_vl", 0.4)
    gpi_to_trn: float = _preset("gpi_to_trn", 0.2)


P = places(BasalGanglia.model_fields, TILE)
A = places(NUCLEI, TILE)  # activations
OUTPUT = len(NUCLEI) * TILE  # the outputs follow the activations, in the same order
STN_SUM, TRN_SUM, PULL = (SLOTS - 2) * TILE, (SLOTS - 3) * TILE, (SLOTS - 4) * TILE
_OFFSET = A._make(np.float32(offset) for offset in OFFSETS)
_TINY = np.float32(1e-20)  # keeps a decaying unit from the slow subnormal numbers


@helper
def _emit(line: Array, p: Array, lane: int, unit: int, offset: np.float32, lesion: int) -> None:
    # Unsigned indices drop the check for negative ones, which stops this loop from vectorising.
    output = clip(line[np.uintp(unit + lane)] - offset, ZERO, ONE)
    line[np.uintp(OUTPUT + unit + lane)] = output * (ONE - p[np.uintp(lesion + lane)])


@helper
def _follow(line: Array, p: Array, lane: int, unit: int, target: np.float32) -> None:
    line[unit + lane] += (target - line[unit + lane]) * p[PULL + lane] + _TINY


@helper
def _prepare(p: Array, lanes: int, dt: float) -> bool:
    """Once for each tile. Returns whether any lane needs `_add_noise`."""
    noisy = False
    for lane in range(lanes):
        p[PULL + lane] = -np.expm1(-p[P.rate + lane] * dt)
        noisy |= p[P.noise + lane] > 0
    return noisy


@helper
def _add_noise(lines: Array, p: Array, dt: float, streams: Array) -> None:
    for lane in range(len(streams)):
        sd = p[P.noise + lane] * np.sqrt(NOISE_STEP / dt)
        if sd > 0:
            for channel in range(len(lines)):
                for unit in range(OUTPUT, 2 * OUTPUT, TILE):
                    lines[channel, unit + lane] += sd * normal(streams[lane])


@helper
def _step(lines: Array, p: Array, lanes: int, dt: float, streams: Array, noisy: bool) -> None:
    """All nuclei move together, from the outputs of the step before."""
    channels = len(lines)
    for channel in range(channels):
        line = lines[channel]
        for lane in range(lanes):
            _emit(line, p, lane, A.gpi, _OFFSET.gpi, P.lesion_gpi)
            _emit(line, p, lane, A.d1, _OFFSET.d1, P.lesion_d1)
            _emit(line, p, lane, A.d2, _OFFSET.d2, P.lesion_d2)
            _emit(line, p, lane, A.stn, _OFFSET.stn, P.lesion_stn)
            _emit(line, p, lane, A.gpe, _OFFSET.gpe, P.lesion_gpe)
            _emit(line, p, lane, A.ctx, _OFFSET.ctx, P.lesion_ctx)
            _emit(line, p, lane, A.vl, _OFFSET.vl, P.lesion_vl)
            _emit(line, p, lane, A.trn, _OFFSET.trn, P.lesion_trn)
    if noisy:
        _add_noise(lines, p, dt, streams)
    for lane in range(lanes):
        p[STN_SUM + lane] = p[TRN_SUM + lane] = ZERO
    for channel in range(channels):
        line = lines[channel]
        for lane in range(lanes):
            p[STN_SUM + lane] += line[OUTPUT + A.stn + lane]
            p[TRN_SUM + lane] += line[OUTPUT + A.trn + lane]
    for channel in range(channels):
        line = lines[channel]
        for lane in range(lanes):
            _update(line, p, lane)


@helper
def _update(line: Array, p: Array, i: int) -> None:
    out = OUTPUT + i
    gpi, d1, d2, gpe = line[out + A.gpi], line[out + A.d1], line[out + A.d2], line[out + A.gpe]
    ctx, vl, trn, salience = line[out + A.ctx], line[out + A.vl], line[out + A.trn], line[INPUT + i]
    afferent = p[P.salience_to_input + i] * salience + p[P.ctx_to_input + i] * ctx
    diffuse = p[P.stn_to_pallidum + i] * p[STN_SUM + i]
    reticular = p[P.trn_to_own_vl + i] * trn + p[P.trn_to_other_vl + i] * (p[TRN_SUM + i] - trn)
    collaterals = p[P.ctx_to_trn + i] * ctx + p[P.vl_to_trn + i] * vl
    _follow(line, p, i, A.d1, (ONE + p[P.dopamine_d1 + i]) * afferent)
    _follow(line, p, i, A.d2, (ONE - p[P.dopamine_d2 + i]) * afferent)
    _follow(line, p, i, A.stn, afferent - p[P.gpe_to_stn + i] * gpe)
    _follow(line, p, i, A.gpe, diffuse - p[P.d2_to_gpe + i] * d2)
    _follow(line, p, i, A.gpi, diffuse - p[P.gpe_to_gpi + i] * gpe - p[P.d1_to_gpi + i] * d1)
    _follow(line, p, i, A.ctx, p[P.salience_to_ctx + i] * salience + p[P.vl_to_ctx + i] * vl)
    _follow(line, p, i, A.vl, p[P.ctx_to_vl + i] * ctx - p[P.gpi_to_vl + i] * gpi - reticular)
    _follow(line, p, i, A.trn, collaterals - p[P.gpi_to_trn + i] * gpi)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_prepare, _step, OFFSETS[0], arrays, salience, hold, dt, responses)
