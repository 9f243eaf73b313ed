"""Everything that defines a foraging task. Lengths are metres from the arena's centre."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bgswitch.common.parameters import Parameters, chosen, option

DT = 0.02  # s: one step of the body, and a whole number of the selector's 1 ms steps
MAX_DURATION = 86_400
MAX_OBSTACLES, MAX_TROUGHS = 200, 16

ROBOT_RADIUS = 0.2
TROUGH_RADIUS = 0.3
REACH = 0.45  # from a trough's centre, within which the robot can feed
CATCH = 0.35

Position = tuple[float, float]
Troughs = Annotated[tuple[Position, ...], Field(min_length=1, max_length=MAX_TROUGHS)]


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

    @model_validator(mode="after")
    def _everything_fits(self) -> Self:
        things = [
            *(("the obstacle", pillar.at, 0.0) for pillar in self.obstacles),
            *(("food", place, TROUGH_RADIUS) for place in self.food),
            *(("water", place, TROUGH_RADIUS) for place in self.water),
            ("start", self.start, ROBOT_RADIUS),
        ]
        for name, place, margin in things:
            if fault := self.fault(place, margin):
                raise ValueError(f"{name} at {list(place)} {fault}.")
        return self


class Needs(Parameters):
    hunger: float = chosen(0.4, 0, 0.99, "at the start; the robot dies at 1")
    thirst: float = chosen(0.4, 0, 0.99, "at the start; the robot dies at 1")
    hunger_rate: float = chosen(0.008, 0, 1, "how fast hunger rises", "1/s")
    thirst_rate: float = chosen(0.008, 0, 1, "how fast thirst rises", "1/s")
    intake_rate: float = chosen(0.1, 0, 10, "how fast feeding lowers a need", "1/s")


class Predator(Parameters):
    """A hawk: it flies over the obstacles, and is seen over them."""

    enabled: bool = option(True, "whether it ever comes")
    interval: float = chosen(25.0, 1, 10_000, "mean time away; each is within ±50% of this", "s")
    stay: float = chosen(4.0, 0.1, 1000, "how long it hunts", "s")
    speed: float = chosen(0.55, 0, 10, "its speed; the robot's top speed is 0.8", "m/s")
    distance: float = chosen(1.8, 0.5, 20, "how far from the robot it appears", "m")
    waits_for_meal: bool = option(False, "once due, it comes half a second after the next mouthful")


class Whims(Parameters):
    """Harmless glimpses of something like a small predator."""

    enabled: bool = option(True, "whether there are any")
    interval: float = chosen(15.0, 1, 10_000, "mean time between; each is within ±50% of this", "s")
    length: float = chosen(0.1, DT, 100, "how long one lasts", "s")
    size: float = chosen(0.45, 0.01, 1, "how large one looks; the predator is 1")


class ForagingTask(Parameters):
    duration: float = chosen(120.0, DT, MAX_DURATION, "length of an episode", "s")
    body: Literal["pybullet", "kinematic"] = option("pybullet", "real physics, or a quick stand-in")
    sight: float = chosen(5.0, 0.5, 100, "how far the robot sees, all round", "m")
    sensor_noise: float = chosen(0.0, 0, 1, "SD on needs, bearings (rad) and distances (m)")
    arena: Arena = Arena()
    needs: Needs = Needs()
    predator: Predator = Predator()
    whims: Whims = Whims()

    @property
    def steps(self) -> int:
        return round(self.duration / DT)
