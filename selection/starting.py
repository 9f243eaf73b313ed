"""From selectors to a switch."""

from collections.abc import Sequence

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.noise import Seed, seed_or_fresh
from bgswitch.selection.columns import Columns
from bgswitch.selection.compiled.selector import CompiledSelector
from bgswitch.selection.compiled.switch import CompiledSwitch
from bgswitch.selection.plugin import PluginSwitch
from bgswitch.selection.selector import Selector, channel_names
from bgswitch.selection.switch import Switch

MAX_BATCH = 1_000_000


def start(
    selector: Selector | Sequence[Selector],
    channels: int | Sequence[str],
    batch: int = 1,
    dt: float = 0.001,
    seed: Seed | None = None,
    purpose: tuple[int, ...] = (),
    noisy: bool = False,
) -> Switch:
    """A batch at rest. A sequence of selectors of one kind gives each lane its own parameters.

    `channels` is their number or their names. `seed` is one number, or one for each lane; without
    it a fresh one is drawn, and kept as the switch's `seed`. `purpose` draws other noise from the
    same seed. `noisy` says that the saliences will be samples of a noisy signal, so that single
    ones may pass a circuit's working range.
    """
    if isinstance(selector, Selector):
        require_range("batch", batch, 1, MAX_BATCH)
        lanes = Columns.repeating(selector, batch)
    else:
        given = list(selector)
        if len(set(map(type, given))) != 1 or not isinstance(given[0], Selector):
            raise InputError("Give a selector from make_selector, or a list of them of one kind.")
        if batch not in (1, len(given)):
            raise InputError(f"A batch of {batch} needs one selector or {batch}, not {len(given)}.")
        lanes = Columns.of_lanes(given)
    if reason := lanes.selectors[0].misfit(channels):
        raise InputError(reason)
    require_range("dt", dt, 1e-6, 1)
    kind = CompiledSwitch if isinstance(lanes.selectors[0], CompiledSelector) else PluginSwitch
    seed = seed_or_fresh(None) if seed is None else seed
    return kind(lanes, channel_names(channels), dt, seed, purpose, noisy)
