"""A selector that opens a gate by lifting GPi's inhibition."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from bgswitch.common.errors import InputError, PluginError
from bgswitch.common.jit import Array
from bgswitch.common.parameters import Range, chosen, option, published
from bgswitch.selection.circuits import source
from bgswitch.selection.circuits.faults import faults
from bgswitch.selection.circuits.fields import declared_fields
from bgswitch.selection.circuits.parts import OUTPUT, Link, Nucleus
from bgswitch.selection.circuits.rest import settled
from bgswitch.selection.columns import Columns
from bgswitch.selection.compiled.selector import CompiledSelector, Constants
from bgswitch.selection.compiled.tile import Program
from bgswitch.selection.selector import Names, channel_names

SILENT = np.float32(1e-6)
NOISE_STEP = 0.001  # s: noise is given as the SD of a sample this long, whatever dt is


class Circuit(CompiledSelector):
    """Subclass this, or a built-in circuit, and list `nuclei` and `links`."""

    nuclei: ClassVar[tuple[Nucleus, ...]] = ()
    links: ClassVar[tuple[Link, ...]] = ()
    published_links: ClassVar[tuple[Link, ...]] = ()
    """The links whose weights are a paper's. The others count as chosen."""
    clipped_state: ClassVar[bool] = False
    """Whether the activation itself is held from 0 to the ceiling, and takes Euler steps."""
    least_channels: ClassVar[int] = 1
    """With fewer channels than this, the circuit is filled up with silent ones."""
    salience_range: ClassVar[Range] = (0.0, 1.0)
    """Where it works, after the gain: from the least that is selected to the most that is taken."""
    declared: ClassVar[Names] = ()
    """The parameters that follow from the lists."""

    channel_range = (1, 64)
    main_parameter = "dopamine"
    weight_rows = slice(-len(source.RECEPTORS), None)

    selected_at: float = published(
        1.0, 0, 1, "a channel is selected when its gate passes this level", tune=(0.2, 1)
    )
    criterion: float = published(0.0, 0, 0.15, "or when its GPi output falls to this, if sooner")
    dopamine: float = published(0.2, 0, 1, "tonic dopamine (λ)", tune=(0, 0.5))
    dopamine_d1: float | None = chosen(None, 0, 1, "dopamine at D1 receptors, if it differs")
    dopamine_d2: float | None = chosen(None, 0, 1, "dopamine at D2 receptors, if it differs")
    input_noise: float = chosen(0.0, 0, 10, "SD of the noise on each salience, per 1 ms sample")
    noise: float = chosen(0.0, 0, 10, "SD of the noise on each nucleus's output, per 1 ms sample")
    learning_rule: Literal["dopamine", "delta"] = option(
        "dopamine", "what learns: the weights into D1 and D2, or a weight on each salience"
    )
    critic_rate: float = chosen(0.1, 0, 1, "how fast the expected reward follows the outcomes")
    weight_limit: float = chosen(2.0, 1, 100, "a learned weight stays within this factor of 1")
    allow_saturation: bool = option(False, "take saliences above the working range")

    def __init_subclass__(cls) -> None:
        """Pydantic reads the class after this, and so takes these fields as any others."""
        super().__init_subclass__()
        if not {"nuclei", "links"} & vars(cls).keys():
            return
        for fault in faults(cls.nuclei, cls.links, {*dir(Circuit), *Circuit.model_fields, "rate"}):
            raise PluginError(f"The circuit {cls.name!r} is faulty. {fault}")
        cls.nuclei, cls.links = tuple(cls.nuclei), tuple(cls.links)
        fields = declared_fields(cls.nuclei, cls.links, cls.published_links)
        parent = cls.__mro__[1]
        inherited = declared_fields(*_lists(parent))
        annotations = cls.__annotations__
        for name in set(cls.declared) - fields.keys():
            annotations[name] = ClassVar[float]  # its link or nucleus was taken out
        for name, field in fields.items():
            if name not in annotations and repr(field) != repr(inherited.get(name)):
                annotations[name] = float
                setattr(cls, name, field)
        cls.declared = tuple(fields)
        cls.stimulable = tuple(nucleus.name for nucleus in cls.nuclei)

    @property
    def salience_limit(self) -> float:
        return np.inf if self.allow_saturation else self.salience_range[1]

    def selection_level(self, channels: int | Sequence[str]) -> float:
        count = len(channel_names(channels))
        return float(self.constants(Columns([self]), count, self.max_dt)["level"][0])

    @classmethod
    def tuning_ranges(cls) -> dict[str, Range]:
        """The gain must not take a salience of 1 out of the working range."""
        most = cls.salience_range[1]
        return super().tuning_ranges() | {"gain": (most / 2, most)}

    @classmethod
    def program(cls, given: Columns, stimulated: bool = False) -> Program:
        changes = [f"{kind}_{name}" for kind in ("lesion", "current") for name in cls.stimulable]
        altered = stimulated or any(getattr(given, name).any() for name in changes)
        return cls._program(altered, bool(given.noise.any()))

    @classmethod
    def draws(cls, channels: int) -> tuple[int, int]:
        return channels, len(cls.nuclei) * max(channels, cls.least_channels)

    @classmethod
    def constants(cls, given: Columns, channels: int, dt: float) -> Constants:
        """A gate's zero is the resting output of the circuit without lesions or currents."""
        dynamics, gpi = cls._dynamics(given, dt), source.state_rows(cls.nuclei)[0]
        width, threshold = max(channels, cls.least_channels), np.float32(gpi.threshold)
        intact = settled(cls._program(False, False), dynamics, len(given), width, dt)
        rest = (intact[0, 0] - threshold).clip(SILENT, gpi.ceiling)
        if rest.max() <= SILENT and given.selectors[0] == cls():
            raise PluginError(
                f"In the circuit {cls.name!r}, {OUTPUT} is silent at rest, so every gate would "
                "stand open. Give it a negative threshold, a bias or an exciting link."
            )
        level = np.minimum(given.selected_at, 1 - given.criterion / rest)
        kept, scale = dynamics[f"kept_{OUTPUT}"], np.sqrt(NOISE_STEP / dt)
        most_output = (1 - level) * rest / np.maximum(kept, 1e-9)
        return dynamics | {
            "gain": given.gain,
            "noise": given.input_noise * scale,
            "second_noise": given.noise * scale,
            "threshold": threshold,
            "ceiling": gpi.ceiling,
            "output_share": kept,
            "rest": rest,
            "level": level,
            # No channel whose activation is above this can be selected.
            "trigger": np.where(
                (most_output < gpi.ceiling) & (kept > 0), threshold + most_output + 1e-6, np.inf
            ),
        }

    @classmethod
    def resting_state(cls, given: Columns, channels: Names, dt: float) -> Array:
        learns = given.learning_rate[given.learning_rule == "dopamine"].any()
        if learns and not any(link.dopamine and link.excites for link in cls.links):
            raise InputError(
                f"The circuit {cls.name!r} has no exciting link with `dopamine`, so no weight can "
                'learn. Mark one, or set learning_rule="delta".'
            )
        altered = cls.program(given) is not cls._program(False, bool(given.noise.any()))
        width = max(len(channels), cls.least_channels)
        return settled(
            cls._program(altered, False), cls._dynamics(given, dt), len(given), width, dt
        )

    @classmethod
    def show(cls, state: Array, given: Columns) -> dict[str, Array]:
        return {
            nucleus.name: np.clip(state[..., row, :] - nucleus.threshold, 0, nucleus.ceiling)
            * (1 - getattr(given, f"lesion_{nucleus.name}")[:, None].astype(state.dtype))
            for row, nucleus in enumerate(source.state_rows(cls.nuclei))
        }

    @classmethod
    def _program(cls, altered: bool, noisy_outputs: bool) -> Program:
        if not cls.nuclei:
            raise PluginError(f"The circuit {cls.name!r} lists no `nuclei` and `links`.")
        design = source.Design(cls.nuclei, cls.links, cls.clipped_state, altered, noisy_outputs)
        return source.program(design)

    @classmethod
    def _dynamics(cls, given: Columns, dt: float) -> Constants:
        values = {f"link {link.parameter}": getattr(given, link.parameter) for link in cls.links}
        for receptor, sign in zip(source.RECEPTORS, (1, -1), strict=True):
            own = getattr(given, f"dopamine_{receptor}")
            level = np.where(np.isnan(own), given.dopamine, own).astype(np.float32)
            values[f"dopamine_{receptor}"] = 1 + sign * level
        for nucleus in cls.nuclei:
            share = dt * given.rate if nucleus.tau is None else dt / nucleus.tau
            values[source.pull_slot(nucleus)] = share if cls.clipped_state else -np.expm1(-share)
            lost = getattr(given, f"lesion_{nucleus.name}").astype(np.float32)
            values[f"kept_{nucleus.name}"] = 1 - lost
            values[f"current_{nucleus.name}"] = getattr(given, f"current_{nucleus.name}")
        return values


def _lists(parent: type) -> tuple[tuple, tuple, tuple]:
    nuclei, links, from_paper = (
        getattr(parent, name, ()) for name in ("nuclei", "links", "published_links")
    )
    return nuclei, links, from_paper
