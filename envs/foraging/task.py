"""Everything that defines a foraging task. Lengths are metres from the arena's centre."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_serializer, model_validator

from bgswitch.common.parameters import Parameters, chosen, option
from bgswitch.envs.foraging.resources import (
    BUILT_IN,
    MAX_RESOURCES,
    Inventory,
    Needs,
    Position,
    Resource,
    Troughs,
    inherited_keys,
)
from bgswitch.envs.foraging.robot import Robot
from bgswitch.envs.physics import default_body

DT = 0.02  # s: one step of the body, and a whole number of the selector's 1 ms steps
MAX_DURATION = 86_400
MAX_OBSTACLES = 200

TROUGH_RADIUS = 0.3
# From the built-in robot's centre. A larger robot reaches further, and is caught sooner.
REACH = 0.45  # to a trough's centre, within which it can feed
CATCH = 0.35


class Obstacle(Parameters):
    at: Position = Field(description="[x, y] of a round pillar")
    radius: float = chosen(0.3, 0.1, 10, "its radius", "m")


class Arena(Parameters):
    width: float = chosen(7.0, 2, 50, "from wall to wall along x", "m")
    depth: float = chosen(5.0, 2, 50, "from wall to wall along y", "m")
    start: Position = option((0.0, 0.0), "where the robot starts, facing a random way")
    food: Troughs = option(((-2.3, 1.1),), "[x, y] of each food trough")
    water: Troughs = option(((2.2, -1.1),), "[x, y] of each water trough")
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_OBSTACLES)] = option(
        (
            Obstacle(at=(-0.9, 0.5), radius=0.35),
            Obstacle(at=(1.3, 0.9)),
            Obstacle(at=(-1.6, -1.2)),
            Obstacle(at=(0.6, -1.2), radius=0.25),
        ),
        "pillars that block the way and the view",
    )

    def fault(self, place: Position, margin: float) -> str:
        """What is wrong with a thing of radius `margin` at `place`; empty if nothing is."""
        reach_x, reach_y = self.width / 2 - margin, self.depth / 2 - margin
        if abs(place[0]) > reach_x + 1e-9 or abs(place[1]) > reach_y + 1e-9:
            return f"is outside the arena: keep x within ±{reach_x:g} and y within ±{reach_y:g}"
        for pillar in self.obstacles:
            if margin and math.dist(place, pillar.at) < pillar.radius + margin:
                return f"overlaps the obstacle at {list(pillar.at)}"
        return ""


class EffortCosts(Parameters):
    """What acting adds to the rise of every need."""

    moving: float = chosen(
        0.008, 0, 1, "at top speed; it goes with the cube of each wheel's command", "1/s"
    )
    mouth: float = chosen(0.001, 0, 1, "for each mouth that is fully open", "1/s")


class Predator(Parameters):
    """A hawk: it flies over the obstacles, and is seen over them."""

    enabled: bool = option(True, "whether it ever comes")
    interval: float = chosen(25.0, 1, 10_000, "mean time away; each is within ±50% of this", "s")
    stay: float = chosen(4.0, 0.1, 1000, "how long it hunts", "s")
    speed: float = chosen(0.55, 0, 10, "its speed; the robot's top speed is 0.8", "m/s")
    distance: float = chosen(1.8, 0.5, 20, "how far from the robot it appears, on average", "m")
    distance_spread: float = chosen(0.0, 0, 1, "each distance is within ± this share of that")
    waits_for_meal: bool = option(False, "once due, it comes half a second after the next mouthful")


class Whims(Parameters):
    """Harmless glimpses of something like a small predator."""

    enabled: bool = option(True, "whether there are any")
    interval: float = chosen(15.0, 1, 10_000, "mean time between; each is within ±50% of this", "s")
    length: float = chosen(0.3, DT, 100, "how long one lasts, on average", "s")
    length_spread: float = chosen(0.8, 0, 1, "each length is within ± this share of that")
    size: float = chosen(0.45, 0.01, 1, "how large one looks, on average; the predator is 1")
    size_spread: float = chosen(0.8, 0, 1, "each size is within ± this share of that, up to 1")


class Dropouts(Parameters):
    """Moments in which the robot loses sight of a resource. Each resource has its own."""

    enabled: bool = option(True, "whether there are any; without this table there are none")
    interval: float = chosen(
        1.5, 0.1, 10_000, "mean time between; each is within ±50% of this", "s"
    )
    length: float = chosen(0.3, DT, 100, "how long one lasts, on average", "s")
    length_spread: float = chosen(0.5, 0, 1, "each length is within ± this share of that")


class ForagingTask(Parameters):
    duration: float = chosen(120.0, DT, MAX_DURATION, "length of an episode", "s")
    body: Literal["pybullet", "kinematic"] = Field(
        default_factory=default_body,
        description="`pybullet`, which is the default if it is installed, or `kinematic`",
    )
    camera: Literal["fixed", "follow", "above"] = option(
        "fixed", "`fixed`, `follow` or `above`; without PyBullet each looks from above"
    )
    sight: float = chosen(5.0, 0.5, 100, "how far the robot sees, all round", "m")
    sensor_noise: float = chosen(0.0, 0, 1, "SD on needs, bearings (rad) and distances (m)")
    threat_noise: float = chosen(
        0.0, 0, 10, "SD on a threat's size, new at every step, and also when there is no threat"
    )
    arena: Arena = Arena()
    needs: Needs = Needs()
    resources: Annotated[tuple[Resource, ...], Field(max_length=MAX_RESOURCES)] = option(
        (), "resources beside food and water, and more keys for those two"
    )
    effort: EffortCosts = EffortCosts()
    predator: Predator = Predator()
    whims: Whims = Whims()
    dropouts: Dropouts | None = None
    robot: Robot = Robot()

    @property
    def steps(self) -> int:
        return round(self.duration / DT)

    @property
    def has_dropouts(self) -> bool:
        return self.dropouts is not None and self.dropouts.enabled

    @property
    def is_dangerous(self) -> bool:
        return any(each.danger for each in self.resources)

    @property
    def inventory(self) -> Inventory:
        return Inventory(self.arena, self.needs, self.resources)

    @field_serializer("resources")
    def _less_what_is_inherited(self, resources: tuple[Resource, ...]) -> list[dict[str, Any]]:
        return [
            each.model_dump(exclude=inherited, exclude_none=True)
            for each, inherited in zip(resources, inherited_keys(resources), strict=True)
        ]

    @model_validator(mode="after")
    def _everything_fits(self) -> Self:
        things = [
            *(("arena: the obstacle", pillar.at, 0.0) for pillar in self.arena.obstacles),
            *(
                (
                    f"{'arena' if each.name in BUILT_IN else 'resources'}: {each.name}",
                    at,
                    TROUGH_RADIUS,
                )
                for each in self.inventory.supplies
                for at in each.at
            ),
            ("arena: start", self.arena.start, self.robot.radius),
        ]
        for name, place, margin in things:
            if fault := self.arena.fault(place, margin):
                raise ValueError(f"{name} at {list(place)} {fault}.")
        return self
