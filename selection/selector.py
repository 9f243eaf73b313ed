"""What a selector is: parameters, and a rule that turns saliences into gates."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array
from bgswitch.common.noise import Seed
from bgswitch.common.parameters import Parameters, chosen
from bgswitch.selection.plugin import PluginSwitch
from bgswitch.selection.switch import Switch

MAX_BATCH = 1_000_000


class Selector(Parameters):
    """Subclass this and write `start` and `step`. It holds parameters only, never state."""

    name: ClassVar[str]
    """What tables call it. The default is the class's name."""
    channel_range: ClassVar[tuple[int, int]] = (2, 64)
    max_dt: ClassVar[float] = 0.001
    """The longest step that the rule can take, in seconds. Longer ones are divided."""
    main_parameter: ClassVar[str] = "gain"
    """The parameter that the benchmark varies along its curve."""
    cleared_between_trials: ClassVar[bool] = False
    batched_parameters: ClassVar[bool] = False
    """Whether `step` works when parameters are (batch, 1) columns. It makes tuning far quicker."""

    gain: float = chosen(1.0, 0, 1000, "multiplies every salience", tune=(0.5, 2))

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = cls.__dict__.get("name", cls.__name__)

    def start(self, batch: int, channels: int) -> dict[str, Array]:
        """The state at rest: arrays whose first axis is the batch."""
        return {}

    def step(
        self, state: dict[str, Array], salience: Array, dt: float, rng: np.random.Generator
    ) -> Array:
        """Update `state` by `dt` and return the gates. `salience` already includes the gain."""
        raise NotImplementedError("write a step method")

    @classmethod
    def switch(
        cls, selectors: Sequence[Self], channels: int, dt: float, seed: Seed, *purpose: int
    ) -> Switch:
        return PluginSwitch(selectors, channels, dt, seed, *purpose)


def start(
    selector: Selector | Sequence[Selector],
    channels: int,
    batch: int = 1,
    dt: float = 0.001,
    seed: Seed = 0,
    purpose: tuple[int, ...] = (),
) -> Switch:
    """A batch at rest. A sequence of selectors of one kind gives each lane its own parameters.

    `seed` is one number, or one for each lane. `purpose` draws other noise from the same seed.
    """
    if isinstance(selector, Selector):
        require_range("batch", batch, 1, MAX_BATCH)
        kind, selectors = type(selector), [selector] * batch
    else:
        selectors = list(selector)
        kinds = set(map(type, selectors))
        if len(kinds) != 1 or not isinstance(selectors[0], Selector):
            raise InputError("Give a selector from make_selector, or a list of them of one kind.")
        kind = kinds.pop()
    require_range(f"The number of channels of {kind.name}", channels, *kind.channel_range)
    require_range("dt", dt, 1e-6, 1)
    return kind.switch(selectors, channels, dt, seed, *purpose)
