"""Reading the screen from the camera's pixels alone.

Whatever is brighter than the background is centred and scaled, which undoes the head's shifts.
Its shape is matched against everything that the agent has learned to read, at a few tilts, and
its ink against the known inks.
"""

from functools import cache

import numpy as np
from PIL import Image
from scipy.ndimage import map_coordinates

from bgswitch.common.jit import Array
from bgswitch.envs.shapes import rgb
from bgswitch.envs.trials import screen
from bgswitch.envs.trials.screen import Screen
from bgswitch.envs.trials.stimulus import ABSENT, COLOURS, NEUTRAL, OUTCOMES

DARK = 70  # brighter than the screen's background and all around it, and darker than any ink
TILTS = (-8, -4, 0, 4, 8)  # degrees
LEARNED_WIDTH = 60  # pixels: about as wide as the screen looks
GRID = np.mgrid[-1:1:19j, -2.2:2.2:41j]  # in standard deviations of the shape's width
_INKS = np.array([rgb(colour) for colour in screen.INKS.values()])


class Reader:
    """Gives what each lane's camera shows, and looks again only when a picture changes."""

    def __init__(self, batch: int) -> None:
        self._seen = [b""] * batch
        self._shown = np.full((batch, 2), ABSENT)

    def __call__(self, pictures: Array) -> Array:
        for lane, picture in enumerate(pictures):
            if (pixels := picture.tobytes()) != self._seen[lane]:
                self._seen[lane], self._shown[lane] = pixels, read(picture)
        return self._shown


def read(picture: Array) -> tuple[int, int]:
    """Ink and word, or centre and flanks. Both are absent if the screen has no stimulus."""
    light = _light(picture)
    if not light.any():
        return ABSENT, ABSENT
    screens, shapes = _learned()
    best = screens[int(np.argmax(shapes @ _shape(light)))]
    if best.sign != screen.STROOP:
        return best.first, best.second
    ink = picture[light >= 0.9 * light.max()].mean(axis=0)
    return list(screen.INKS)[np.argmin(np.square(_INKS - ink).sum(axis=1))], best.second


def _light(picture: Array) -> Array:
    return np.maximum(picture.max(axis=2).astype(float) - DARK, 0)


def _shape(light: Array) -> Array:
    """The pattern, resampled about its centre, as a unit vector."""
    places, weights = np.indices(light.shape), light / light.sum()
    centre = (places * weights).sum(axis=(1, 2))
    spread = np.sqrt((np.square(places[1] - centre[1]) * weights).sum())
    samples = map_coordinates(light, centre[:, None, None] + spread * GRID, order=1)
    # Without each row's mean, which all words share, what is left is the letters.
    samples = (samples - samples.mean(axis=1, keepdims=True)).ravel()
    return samples / (np.linalg.norm(samples) or 1)


@cache
def _learned() -> tuple[list[Screen], Array]:
    known = [
        Screen(screen.CROSS),
        *(Screen(screen.FEEDBACK + outcome) for outcome in range(len(OUTCOMES))),
        *(Screen(screen.STROOP, NEUTRAL, word) for word in range(NEUTRAL, len(COLOURS))),
        *(Screen(screen.ARROWS, centre, flanks) for centre in (0, 1) for flanks in (0, 1)),
    ]
    pictures = [
        screen.draw_screen(each, 4 * LEARNED_WIDTH)
        .rotate(tilt, Image.Resampling.BILINEAR)
        .reduce(4)
        for each in known
        for tilt in TILTS
    ]
    shapes = np.array([_shape(_light(np.asarray(picture))) for picture in pictures])
    return [each for each in known for _ in TILTS], shapes
