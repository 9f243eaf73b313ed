"""What the screen can show, drawn once for the robot's camera, the video and people."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bgswitch.envs.trials.stimulus import ABSENT, COLOURS, NEUTRAL

BLANK, CROSS, STROOP, ARROWS, FEEDBACK = range(5)
FEEDBACK_WORDS = ("correct", "wrong", "too slow", "too soon")  # in the order of OUTCOMES
ASPECT = 1.6
BACKGROUND = "#303030"
INKS = {
    **dict(enumerate(("#FF3B30", "#2ECC40", "#3D8BFF", "#FFE000"))),
    NEUTRAL: "#FFFFFF",
    ABSENT: "#969696",
}
SUPERSAMPLING = 2


class Screen(NamedTuple):
    """`sign` is one of the above; `FEEDBACK` is followed by one sign for each further outcome.

    A word whose ink is still to come is grey. Ink whose word is still to come is a bar.
    """

    sign: int = BLANK
    first: int = ABSENT
    second: int = ABSENT


@lru_cache(maxsize=128)
def draw_screen(screen: Screen, width: int) -> Image.Image:
    """The picture is shared, so do not change it."""
    size = np.array([width, round(width / ASPECT)]) * SUPERSAMPLING
    image = Image.new("RGB", tuple(size), BACKGROUND)
    pen, centre, unit, white = ImageDraw.Draw(image), size / 2, size[0] / 100, INKS[NEUTRAL]

    def stroke(*points: tuple[float, float], colour: str = white, thick: float = 2.4) -> None:
        path = [tuple(centre + unit * np.array(point)) for point in points]
        pen.line(path, colour, round(thick * unit), joint="curve")

    def write(text: str, colour: str, height: float) -> None:
        font = ImageFont.load_default(height * unit)
        pen.text(tuple(centre), text, colour, font, "mm", stroke_width=round(height * unit / 40))

    if screen.sign == CROSS:
        stroke((-5, 0), (5, 0), thick=1.6)
        stroke((0, -5), (0, 5), thick=1.6)
    elif screen.sign == STROOP and screen.second == ABSENT:
        stroke((-26, 0), (26, 0), colour=INKS[screen.first], thick=14)
    elif screen.sign == STROOP:
        word = "XXXX" if screen.second == NEUTRAL else COLOURS[screen.second].upper()
        write(word, INKS[screen.first], 20)
    elif screen.sign == ARROWS:
        for x in range(-32, 33, 16):
            tip = 5 if (screen.second if x else screen.first) else -5
            stroke((x - tip, -7), (x + tip, 0), (x - tip, 7))
    elif screen.sign >= FEEDBACK:
        write(FEEDBACK_WORDS[screen.sign - FEEDBACK], "#C8C8C8", 11)
    return image.reduce(SUPERSAMPLING)
