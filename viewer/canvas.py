"""Drawing in design units, so that one layout serves every size of window and video."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import Rect, Surface

from bgswitch.common import palette
from bgswitch.common.jit import Array

BACKGROUND, PANEL, WELL = palette.BACKDROP, "#222833", "#343C4B"
INK, DIM = "#F2F4F7", "#A5AEBD"
# Matplotlib ships this font, so it is the same on every machine.
FONTS = Path(find_spec("matplotlib").origin).with_name("mpl-data") / "fonts" / "ttf"  # type: ignore[union-attr, arg-type]

Point = Sequence[float]
Box = Rect | Sequence[float]


@cache
def font(pixels: int, bold: bool = False) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(FONTS / f"DejaVuSans{'-Bold' * bold}.ttf", max(pixels, 4))


@lru_cache(maxsize=2048)
def _lettering(text: str, pixels: int, colour: str, bold: bool, room: float) -> Surface:
    face, text = font(pixels, bold), "".join(filter(str.isprintable, text))
    while len(text) > 1 and face.size(text)[0] > room:
        text = text[:-2] + "…"
    return face.render(text, True, colour)


class Canvas:
    """A surface on which one design unit is `scale` pixels. Boxes are (x, y, width, height)."""

    def __init__(self, surface: Surface, scale: float) -> None:
        self.surface, self.scale = surface, scale

    def pixels(self, box: Box) -> Rect:
        return Rect([round(side * self.scale) for side in box])

    def text(
        self,
        text: str,
        at: Point,
        size: float = 14,
        colour: str = INK,
        anchor: str = "midleft",
        bold: bool = False,
        room: float = 10_000,
    ) -> None:
        """`anchor` is a `Rect` attribute. Text wider than `room` is cut short."""
        image = _lettering(text, round(size * self.scale), colour, bold, room * self.scale)
        place = {anchor: (round(at[0] * self.scale), round(at[1] * self.scale))}
        self.surface.blit(image, image.get_rect(**place))

    def box(self, box: Box, colour: str, corner: float = 0, line: float = 0) -> None:
        """A filled box, or with `line` its outline."""
        area, width = self.pixels(box), max(round(line * self.scale), line > 0)
        if area.width > 0 and area.height > 0:
            pygame.draw.rect(self.surface, colour, area, width, round(corner * self.scale))

    def panel(self, box: Rect, title: str) -> None:
        self.box(box, PANEL, 8)
        self.text(title, (box.x + 12, box.y + 16), 14, bold=True, room=box.width - 24)

    def bar(self, box: Box, share: float, colour: str) -> None:
        x, y, width, height = box
        self.box(box, WELL, 3)
        self.box((x, y, width * min(max(float(share), 0), 1), height), colour, 3)

    def line(self, points: ArrayLike, colour: str, width: float = 1) -> None:
        scaled, thickness = np.asarray(points, float) * self.scale, round(width * self.scale)
        for shift in np.arange(max(thickness, 1)) * 0.7 - 0.35 * (thickness - 1):
            pygame.draw.aalines(self.surface, colour, False, (scaled + shift).tolist())

    def dot(self, at: Point, radius: float, colour: str) -> None:
        centre = at[0] * self.scale, at[1] * self.scale
        pygame.draw.aacircle(self.surface, colour, centre, radius * self.scale)

    def polygon(self, points: ArrayLike, colour: str) -> None:
        scaled = (np.asarray(points, float) * self.scale).tolist()
        pygame.draw.polygon(self.surface, colour, scaled)
        pygame.draw.aalines(self.surface, colour, True, scaled)

    def picture(self, image: Array, box: Box) -> None:
        """An RGB array, stretched to fill `box`."""
        area, size = self.pixels(box), (image.shape[1], image.shape[0])
        surface = pygame.image.frombuffer(np.ascontiguousarray(image).data, size, "RGB")
        if size != area.size:
            surface = pygame.transform.scale(surface, area.size)
        self.surface.blit(surface, area)
