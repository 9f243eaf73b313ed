"""What a selector is: parameters, and a rule that turns saliences into gates."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

import numpy as np

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array
from bgswitch.common.parameters import Parameters, Range, chosen

Names = tuple[str, ...]
MAX_CHANNELS = 100_000


class Selector(Parameters):
    """Subclass this and write `start` and `step`. It holds parameters only, never state."""

    name: ClassVar[str]
    """What tables call it. The default is the class's name."""
    channel_range: ClassVar[tuple[int, int]] = (2, 64)
    required_channels: ClassVar[Names] = ()
    """The selector fits only tasks that have channels of these names."""
    symmetric: ClassVar[bool] = True
    """Whether it treats all channels alike."""
    graded_gates: ClassVar[bool] = True
    """Whether a gate can be partly open. If not, nothing searches `selected_at`."""
    max_dt: ClassVar[float] = 0.001
    """The longest step that the rule can take, in seconds. Longer ones are divided."""
    main_parameter: ClassVar[str] = "gain"
    """The parameter that the benchmark varies along its curve."""
    cleared_between_trials: ClassVar[bool] = False
    batched_parameters: ClassVar[bool] = False
    """Whether `step` works when parameters are (batch, 1) columns. It makes tuning far quicker."""
    learned: ClassVar[Names] = ()
    """The keys of the state that survive clearing."""
    stimulable: ClassVar[Names] = ()
    """The nuclei that take a current."""

    gain: float = chosen(1.0, 0, 1000, "multiplies every salience", tune=(0.5, 2))
    selected_at: float = chosen(
        0.5, 0, 1, "a channel is selected when its gate passes this level", tune=(0.2, 1)
    )
    learning_rate: float = chosen(0.0, 0, 1, "how much one outcome teaches; 0 is no learning")
    forgetting: float = chosen(
        0.0, 0, 1, "the share of what other channels have learned that each outcome undoes"
    )
    burst_gain: float = chosen(1.0, 0, 10, "scales the error after a better outcome than expected")
    dip_gain: float = chosen(1.0, 0, 10, "scales the error after a worse outcome than expected")
    initial_value: float = chosen(
        0.5, -100, 100, "the reward expected before any learning: 0 is the worst, and 1 the best"
    )
    value_weight: float = chosen(
        2.0, 0, 100, "the delta rule's change in a salience's weight for each unit of value"
    )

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

    def learn(self, state: dict[str, Array], choice: Array, reward: Array) -> None:
        """Optional: update `state` from an outcome, in place of the delta rule.

        `choice` is (batch, channels): 1 for the chosen channel, and all 0 in a lane that has no
        outcome. `reward` is (batch, 1).
        """

    @property
    def has_own_learning(self) -> bool:
        return type(self).learn is not Selector.learn

    @property
    def salience_limit(self) -> float:
        """A salience above this, after the gain, is refused."""
        return np.inf

    @property
    def channel_names(self) -> Names:
        """The names of the channels, for `start`, `step` and `learn` to read."""
        return vars(self).get("_channel_names", ())

    def among(self, names: Names) -> Self:
        """A copy that knows its channels' names."""
        return self.model_copy(update={"_channel_names": names})

    def misfit(self, channels: int | Sequence[str]) -> str:
        """Why the selector cannot take these channels, or an empty string if it can."""
        (low, high), names = self.channel_range, channel_names(channels)
        if not low <= len(names) <= high:
            return (
                f"The number of channels of {self.name} must be from {low} to {high}, "
                f"not {len(names)}."
            )
        if missing := [name for name in self.required_channels if name not in names]:
            return (
                f"The selector {self.name!r} needs channels named {', '.join(missing)}, "
                f"and these are {', '.join(names)}."
            )
        return ""

    def selection_level(self, channels: int | Sequence[str]) -> float:
        """The level of a gate at which its channel is selected."""
        return self.selected_at if self.graded_gates else 1.0

    @classmethod
    def bounds(cls, name: str) -> Range | None:
        """`initial_value` is declared wider for a plug-in's own rule, and for stored runs."""
        as_a_share = name == "initial_value" and cls.learn is Selector.learn
        return (0, 1) if as_a_share else super().bounds(name)

    @classmethod
    def tuning_ranges(cls) -> dict[str, Range]:
        ranges = super().tuning_ranges()
        return {key: ranges[key] for key in ranges if cls.graded_gates or key != "selected_at"}


def channel_names(channels: int | Sequence[str]) -> Names:
    """Channels that are given as a number are named "0", "1" and so on."""
    if isinstance(channels, int | np.integer):
        require_range("The number of channels", int(channels), 1, MAX_CHANNELS)
        return tuple(map(str, range(channels)))
    names = tuple(channels) if isinstance(channels, Iterable) else (channels,)
    if isinstance(channels, str) or not all(isinstance(name, str) for name in names):
        raise InputError(f"channels must be a number or a list of names, not {channels!r}.")
    return names
