"""A wheeled robot: a URDF, the joints that drive it, and the few sizes that the rules need."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from bgswitch.common.errors import InputError
from bgswitch.common.parameters import Parameters, chosen, option
from bgswitch.envs.foraging.chassis import measure, require_it_drives
from bgswitch.envs.physics import ASSETS, GRAVITY, pybullet_assets

OWN_URDF, OWN_RADIUS = "forager.urdf", 0.2
MAX_URDF_BYTES = 10_000_000
Joints = Annotated[tuple[str, ...], Field(min_length=1, max_length=16)]


class Robot(Parameters):
    """It drives along its x axis. For another URDF, the sizes that are left out are measured."""

    urdf: str = option(OWN_URDF, "a file beside the scenario, or one of `pybullet_data`'s")
    left_wheels: Joints = option(("left_motor",), "the names of the left wheels' joints")
    right_wheels: Joints = option(("right_motor",), "the names of the right wheels' joints")
    top_speed: float = chosen(0.8, 0.01, 10, "of a wheel's rim", "m/s")
    torque: float = chosen(0.22, 1e-4, 1e5, "the most of one wheel's motor", "N·m")
    radius: float = chosen(OWN_RADIUS, 0.02, 1.5, "of a circle that holds the robot", "m")
    wheel_radius: float = chosen(0.07, 0.005, 2, "of a wheel", "m")
    axle: float = chosen(0.3, 0.01, 3, "from the left wheels to the right ones", "m")
    height: float = chosen(0.07, -2, 2, "of the URDF's origin above the floor", "m")
    mass: float = chosen(2.0, 0.01, 1e5, "of the whole robot", "kg")

    @model_validator(mode="wrap")
    @classmethod
    def _measured(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        """A stored scenario has every size, so that it opens without the file or PyBullet."""
        if not isinstance(given, dict) or given.get("urdf", OWN_URDF) == OWN_URDF:
            return validate(given)
        if given.keys() >= set(cls.model_fields) - {"top_speed"}:
            return validate(given)
        wheels = [given.get(key, ()) for key in ("left_wheels", "right_wheels")]
        if not isinstance(given["urdf"], str) or not all(map(_are_names, wheels)):
            raise ValueError(
                "give `urdf` as a file's name, and `left_wheels` and `right_wheels` as lists of "
                "the names of its joints."
            )
        sizes = measure(validate(given))
        sized = validate(sizes | given)
        # Enough to make a wheel slip, without which a robot with four could not turn.
        torque = sized.mass * GRAVITY * sized.wheel_radius / sum(map(len, wheels))
        robot = validate(sizes | {"torque": round(torque, 4)} | given)
        require_it_drives(robot)
        return robot

    @property
    def acceleration(self) -> float:
        return self.torque * len(self.left_wheels) / self.wheel_radius / (self.mass / 2)

    @property
    def extra_radius(self) -> float:
        """By how much it is larger than the built-in robot, for which distances are stated."""
        return self.radius - OWN_RADIUS

    def file(self) -> Path:
        if self.urdf == OWN_URDF:
            return ASSETS / OWN_URDF
        for path in Path(self.urdf), pybullet_assets() / self.urdf:
            if path.is_file() and path.stat().st_size > MAX_URDF_BYTES:
                raise InputError(f"{path} is larger than {MAX_URDF_BYTES:,} bytes.")
            if path.is_file():
                return path.absolute()
        raise InputError(f"There is no file {self.urdf!r}, here or in pybullet_data.")


def _are_names(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(type(n) is str for n in value)
