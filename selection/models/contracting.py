"""The contracting basal ganglia of Girard, Tabareau, Pham, Berthoz and Slotine (2008)."""

from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.parameters import published
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.tiles import INPUT, ONE, SLOTS, TILE, ZERO, Circuit, drive, lesion

# The paper's Th and FC are `vl` and `ctx`. FS and TRN are single units, copied in every channel.
NUCLEI = ("gpi", "d1", "d2", "stn", "gpe", "ctx", "vl", "trn", "fs")
TIME_CONSTANTS = (0.02, 0.02, 0.02, 0.005, 0.02, 0.08, 0.005, 0.005, 0.005)  # s
CEILINGS = (1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0)


def _weight(value: float, link: str, tune: Any = None) -> Any:
    return published(value, 0, 2, f"weight of {link}", tune=tune)


class Contracting(Circuit):
    """Basal ganglia whose dynamics are proved to contract (Girard et al. 2008)."""

    name = "contracting"
    channel_range = (1, 8)  # with these weights it oscillates at 10
    least_width = 6  # the weights were set for six, and with under four no gate opens fully
    rows = NUCLEI
    offsets = (0.0,) * len(NUCLEI)
    ceilings = CEILINGS

    lesion_fs: float = lesion("fast-spiking interneuron")
    salience_to_striatum: float = _weight(0.9, "salience to striatum")
    ctx_to_striatum: float = _weight(0.1, "cortex to striatum", tune=(0, 0.5))
    gpe_to_striatum: float = _weight(1.0, "GPe to striatum")
    fs_to_striatum: float = _weight(0.5, "the interneuron to striatum")
    salience_to_fs: float = _weight(0.09, "every salience to the interneuron")
    ctx_to_fs: float = _weight(0.01, "every cortical unit to the interneuron")
    gpe_to_fs: float = _weight(0.05, "every GPe unit to the interneuron")
    ctx_to_stn: float = _weight(0.58, "cortex to STN")
    gpe_to_stn: float = _weight(0.45, "every GPe unit to STN")
    stn_to_pallidum: float = _weight(0.7, "every STN unit to GPe and GPi")
    striatum_to_pallidum: float = _weight(0.4, "D1 and D2 to GPe, and D1 to GPi")
    gpe_to_gpi: float = _weight(0.08, "every GPe unit to GPi")
    ctx_to_vl: float = _weight(0.6, "cortex to thalamus")
    trn_to_vl: float = _weight(0.35, "TRN to thalamus")
    gpi_to_vl: float = _weight(0.18, "GPi to thalamus")
    vl_to_ctx: float = _weight(0.6, "thalamus to cortex")
    loop_to_trn: float = _weight(0.35, "every cortical and thalamic unit to TRN")

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Contracting.model_fields, TILE)
X = places(NUCLEI, TILE)
SALIENCE_SUM, CTX_SUM, GPE_SUM, STN_SUM, VL_SUM = ((SLOTS - n) * TILE for n in range(2, 7))
_RATE = X._make(np.float32(1 / tau) for tau in TIME_CONSTANTS)
_TOP = X._make(np.float32(ceiling) for ceiling in CEILINGS)
_BIAS, _STN_BIAS = np.float32(0.1), np.float32(0.5)
_TINY = np.float32(1e-20)  # keeps a decaying unit from the slow subnormal numbers


@helper
def _output(line: Array, p: Array, i: int, unit: int, lesion: int) -> np.float32:
    return line[unit + i] * (ONE - p[lesion + i])


@helper
def _follow(line: Array, at: int, target: Any, pull: Any, ceiling: Any) -> None:
    line[at] = clip(line[at] + pull * (target - line[at]) + _TINY, ZERO, ceiling)


@helper
def _prepare(p: Array, lanes: int, dt: float) -> bool:
    return False


@helper
def _step(lines: Array, p: Array, lanes: int, dt: float, streams: Array, flag: bool) -> None:
    channels = len(lines)
    for i in range(lanes):
        p[SALIENCE_SUM + i] = p[CTX_SUM + i] = p[GPE_SUM + i] = ZERO
        p[STN_SUM + i] = p[VL_SUM + i] = ZERO
    for channel in range(channels):
        line = lines[channel]
        for i in range(lanes):
            p[SALIENCE_SUM + i] += line[INPUT + i]
            p[CTX_SUM + i] += _output(line, p, i, X.ctx, P.lesion_ctx)
            p[GPE_SUM + i] += _output(line, p, i, X.gpe, P.lesion_gpe)
            p[STN_SUM + i] += _output(line, p, i, X.stn, P.lesion_stn)
            p[VL_SUM + i] += _output(line, p, i, X.vl, P.lesion_vl)
    for channel in range(channels):
        line = lines[channel]
        for i in range(lanes):
            _update(line, p, i, np.float32(dt))


@helper
def _update(line: Array, p: Array, i: int, dt: np.float32) -> None:
    salience, gpe_sum, ctx_sum = line[INPUT + i], p[GPE_SUM + i], p[CTX_SUM + i]
    d1, d2 = _output(line, p, i, X.d1, P.lesion_d1), _output(line, p, i, X.d2, P.lesion_d2)
    ctx, vl = _output(line, p, i, X.ctx, P.lesion_ctx), _output(line, p, i, X.vl, P.lesion_vl)
    gpe, gpi = _output(line, p, i, X.gpe, P.lesion_gpe), _output(line, p, i, X.gpi, P.lesion_gpi)
    trn, fs = _output(line, p, i, X.trn, P.lesion_trn), _output(line, p, i, X.fs, P.lesion_fs)

    afferent = p[P.salience_to_striatum + i] * salience + p[P.ctx_to_striatum + i] * ctx
    afferent -= p[P.gpe_to_striatum + i] * gpe
    damping = p[P.fs_to_striatum + i] * fs + _BIAS
    direct = p[P.stn_to_pallidum + i] * p[STN_SUM + i] - p[P.striatum_to_pallidum + i] * d1 + _BIAS
    to_d1 = (ONE + p[P.dopamine_d1 + i]) * afferent - damping
    to_d2 = (ONE - p[P.dopamine_d2 + i]) * afferent - damping
    to_fs = p[P.salience_to_fs + i] * p[SALIENCE_SUM + i] + p[P.ctx_to_fs + i] * ctx_sum
    to_fs -= p[P.gpe_to_fs + i] * gpe_sum
    to_stn = p[P.ctx_to_stn + i] * ctx - p[P.gpe_to_stn + i] * gpe_sum + _STN_BIAS
    to_gpe = direct - p[P.striatum_to_pallidum + i] * d2
    to_gpi = direct - p[P.gpe_to_gpi + i] * gpe_sum
    to_vl = p[P.ctx_to_vl + i] * ctx - p[P.trn_to_vl + i] * trn - p[P.gpi_to_vl + i] * gpi + _BIAS
    to_ctx = salience + p[P.vl_to_ctx + i] * vl
    to_trn = p[P.loop_to_trn + i] * (ctx_sum + p[VL_SUM + i])

    _follow(line, X.d1 + i, to_d1, dt * _RATE.d1, _TOP.d1)
    _follow(line, X.d2 + i, to_d2, dt * _RATE.d2, _TOP.d2)
    _follow(line, X.fs + i, to_fs, dt * _RATE.fs, _TOP.fs)
    _follow(line, X.stn + i, to_stn, dt * _RATE.stn, _TOP.stn)
    _follow(line, X.gpe + i, to_gpe, dt * _RATE.gpe, _TOP.gpe)
    _follow(line, X.gpi + i, to_gpi, dt * _RATE.gpi, _TOP.gpi)
    _follow(line, X.vl + i, to_vl, dt * _RATE.vl, _TOP.vl)
    _follow(line, X.ctx + i, to_ctx, dt * _RATE.ctx, _TOP.ctx)
    _follow(line, X.trn + i, to_trn, dt * _RATE.trn, _TOP.trn)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_prepare, _step, 0.0, arrays, salience, hold, dt, responses)
