"""What every selector must do, built in or not."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
from numpy.typing import ArrayLike

from bgswitch.common.errors import InputError, PluginError
from bgswitch.common.jit import Array
from bgswitch.selection.compiled.selector import CompiledSelector
from bgswitch.selection.experiments import reaction_times, simulate
from bgswitch.selection.selector import Names, Selector
from bgswitch.selection.starting import start
from bgswitch.selection.switch import Switch

TRIALS = 600
STANDARD_ERRORS = 4.5  # so that a sound selector practically never fails by chance
DT_TOLERANCE = 0.03
OF_SYMMETRIC_ONES = "no favourite channel"


def check_selector(selector: Selector | type[Selector]) -> list[str]:
    """Raise a `PluginError` that lists the checks that `selector` fails, or return those passed."""
    selector = selector() if isinstance(selector, type) else selector
    if selector.gain > selector.salience_limit:  # the checks bid up to 1
        selector = selector.but(gain=selector.salience_limit)
    names = [name for name in CHECKS if selector.symmetric or name != OF_SYMMETRIC_ONES]
    faults = [f"- {name}: {fault}" for name in names if (fault := CHECKS[name](selector))]
    if faults:
        raise PluginError("\n".join([f"The selector {selector.name!r} does not conform:", *faults]))
    return names


def _channels(selector: Selector, count: int = 3) -> Names:
    """As near `count` as the selector allows, with the names that it requires."""
    required = selector.required_channels
    count = max(int(np.clip(count, *selector.channel_range)), len(required))
    return (*required, *map(str, range(len(required), count)))


def _wandering(selector: Selector, batch: int = 3) -> Array:
    levels = np.random.default_rng(0).random((4, batch, len(_channels(selector))))
    return np.repeat(levels, 300, axis=0)


def _contest(selector: Selector, favourite: int = 0) -> Array:
    count = len(_channels(selector))
    return np.roll([1.0, 0.4, *[0] * count][:count], favourite)


def _times(selector: Selector, salience: ArrayLike, dt: float = 0.001) -> tuple[Array, Array]:
    table = reaction_times(selector, salience, TRIALS, dt, 3, 0, _channels(selector))
    return table["choice"].to_numpy(), table["rt"].fillna(3).to_numpy()


def _under_way(selector: Selector) -> Switch:
    switch = start(selector, _channels(selector), 3, seed=0)
    switch.advance(_wandering(selector)[:100])
    return switch


def _shapes(selector: Selector) -> str:
    salience = _wandering(selector)
    trace = simulate(selector, salience, seed=0, channels=_channels(selector))
    for name, values in {"gate": trace.gate, **trace.signals}.items():
        if values.shape != salience.shape or not np.isfinite(values).all():
            return f"{name} must be finite and have the salience's shape"
    return "" if trace.gate.min() >= 0 and trace.gate.max() <= 1 else "gates must be from 0 to 1"


def _go_on_alike(selector: Selector, *switches: Switch) -> bool:
    for salience in _wandering(selector).reshape(12, 100, 3, -1):
        first, second = ([each.advance(salience), *each.signals().values()] for each in switches)
        if not all(np.array_equal(a, b) for a, b in zip(first, second, strict=True)):
            return False
    return True


def _seeding(selector: Selector) -> str:
    same = _go_on_alike(selector, _under_way(selector), _under_way(selector))
    return "" if same else "one seed gave two results; draw all noise from `rng`"


def _copies(selector: Selector) -> str:
    switch = _under_way(selector)
    try:
        twin = deepcopy(switch)
    except TypeError:
        return ""  # its state refuses to be copied, which misleads nobody
    same = _go_on_alike(selector, switch, twin)
    return "" if same else "a copy went another way; keep all that changes in `state`"


def _batch_equals_single_runs(selector: Selector) -> str:
    salience, seeds, names = _wandering(selector), [5, 6, 7], _channels(selector)
    lanes = [selector, *(selector.but(**_at(selector, share)) for share in (0.3, 0.6))]
    together = simulate(lanes, salience, seed=seeds, channels=names).gate
    for lane, (each, seed) in enumerate(zip(lanes, seeds, strict=True)):
        alone = simulate(each, salience[:, lane], seed=seed, channels=names).gate
        if not np.allclose(together[:, lane], alone):
            return "a lane's gates depend on the other lanes of its batch"
    return ""


def _at(selector: Selector, share: float) -> dict[str, float]:
    return selector.within_ranges([share] * len(selector.tuning_ranges()))


def _halved_dt(selector: Selector) -> str:
    dt = min(selector.max_dt, 0.001 if isinstance(selector, CompiledSelector) else 1)
    (choice, coarse), (fine_choice, fine) = (
        _times(selector, _contest(selector), step) for step in (dt, dt / 2)
    )
    if not _alike(choice == 0, fine_choice == 0, slack=DT_TOLERANCE):
        return f"its choices change when dt goes from {dt} to {dt / 2}"
    if not _alike(coarse, fine, slack=DT_TOLERANCE * fine.mean() + 2 * dt):
        return (
            f"its mean time is {coarse.mean():.3f} s at dt = {dt}, but {fine.mean():.3f} s at half"
        )
    return ""


def _no_favourite(selector: Selector) -> str:
    count, remedy = len(_channels(selector)), "; if that is meant, declare `symmetric = False`"
    tied, _ = _times(selector, np.ones(count))
    if not all(_alike(tied == 0, tied == other) for other in range(1, count)):
        return "it breaks ties by channel index" + remedy
    first, last = (_times(selector, _contest(selector, at))[0] == at for at in (0, count - 1))
    return "" if _alike(first, last) else "it favours a channel by its index" + remedy


def _refuses_nan(selector: Selector) -> str:
    try:
        refusing, spared = _under_way(selector), _under_way(selector)
    except PluginError:
        return "it refuses sound saliences too"
    try:
        refusing.advance(np.full(refusing.gate.shape, np.nan))
    except InputError:
        return "" if _go_on_alike(selector, refusing, spared) else "it goes on otherwise after NaN"
    return "it takes NaN for a salience"


def _channel_range(selector: Selector) -> str:
    low, high = selector.channel_range
    for names in {_channels(selector, count) for count in (low, (low + high) // 2, high)}:
        salience = np.tile(np.eye(1, len(names), len(names) - 1), (200, 20, 1))
        gate = simulate(selector, salience, 0.01, 0, names).gate[100:].mean(axis=(0, 1))
        if gate[-1] <= max(0.5, *gate[:-1], 0):
            return f"with {len(names)} channels, a lone salience of 1 does not open its gate"
    return ""


def _learns_from_outcomes_only(selector: Selector) -> str:
    learner = selector.but(learning_rate=selector.learning_rate or 0.1)
    told, spared = _under_way(learner), _under_way(learner)
    for switch in told, spared:
        switch.learn(1 % len(switch.channels), 0.0)
        switch.learn(0, 1.0)
    told.learn([-1, 0, -1], [1.0, np.nan, np.nan])
    same = _go_on_alike(selector, told, spared)
    return "" if same else "`learn` changed a lane that had no outcome; multiply by `choice`"


def _alike(a: Array, b: Array, slack: float = 0) -> bool:
    error = np.sqrt(a.var() / len(a) + b.var() / len(b))
    return bool(abs(a.mean() - b.mean()) <= STANDARD_ERRORS * error + slack + 1e-12)


CHECKS: dict[str, Callable[[Selector], str]] = {
    "shapes": _shapes,
    "seeding": _seeding,
    "copies": _copies,
    "a batch equals single runs": _batch_equals_single_runs,
    "halving dt": _halved_dt,
    OF_SYMMETRIC_ONES: _no_favourite,
    "NaN refused": _refuses_nan,
    "range of channels": _channel_range,
    "learning from outcomes only": _learns_from_outcomes_only,
}
"""Each check returns what is wrong, or an empty string."""
