"""The dashboard: what every task's view shares. A task adds its scene and its own panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from pygame import Rect, Surface

from bgswitch.common.jit import Array
from bgswitch.envs.shapes import rgb
from bgswitch.scenarios import Scenario
from bgswitch.scenarios.trace import RunTrace
from bgswitch.viewer.canvas import BACKGROUND, DIM, WELL, Canvas
from bgswitch.viewer.insides import Insides

HISTORY = 20.0  # s of trace that a frame can show


@dataclass(frozen=True)
class Moment:
    """What one frame shows. `tables` may run on into the future: cut them at `time`."""

    scenario: Any
    rows: Array
    tables: Mapping[str, Any]
    trace: RunTrace

    @property
    def now(self) -> Any:
        return self.rows[-1]

    @property
    def time(self) -> float:
        return float(self.now["time"])

    @property
    def bouts_begun(self) -> int:
        return int(np.searchsorted(self.tables["bouts"]["start"].to_numpy(), self.time - 1e-9))

    @property
    def switches(self) -> int:
        names = self.tables["bouts"]["behaviour"].to_numpy()[: self.bouts_begun]
        return int((names[1:] != names[:-1]).sum())

    @classmethod
    def at(
        cls, time: float, scenario: Scenario, trace: RunTrace, tables: Mapping[str, Any]
    ) -> "Moment":
        row_dt = trace[:1]["time"][0]
        last = int(np.clip(time / row_dt + 1e-6, 1, len(trace)))
        return cls(scenario, trace[max(last - round(HISTORY / row_dt), 0) : last], tables, trace)


@dataclass(frozen=True)
class Panels:
    """Boxes in design units. A panel that is `None` is left out."""

    size: tuple[int, int]
    scene: Rect
    task: Rect
    strip: Rect | None = None
    channels: Rect | None = None
    insides: Rect | None = None


FULL = Panels(
    (1280, 720),
    scene=Rect(8, 52, 852, 506),
    task=Rect(868, 56, 400, 124),
    strip=Rect(12, 562, 844, 148),
    channels=Rect(868, 188, 400, 176),
    insides=Rect(868, 372, 400, 338),
)
HALF = Panels(
    (640, 720), Rect(4, 52, 632, 376), task=Rect(12, 430, 616, 124), strip=Rect(12, 562, 616, 148)
)
QUARTER = Panels(
    (640, 360), Rect(4, 52, 400, 300), task=Rect(408, 56, 224, 124), strip=Rect(408, 186, 224, 164)
)


class View:
    """Draws moments of one run on surfaces of `layout.size` times `scale`."""

    history = HISTORY
    """Seconds that the strip shows."""

    def __init__(self, scenario: Any, layout: Panels = FULL, scale: float = 1.0) -> None:
        self.scenario, self.layout, self.scale = scenario, layout, scale
        self.size = round(layout.size[0] * scale), round(layout.size[1] * scale)
        self.scene_size = round(layout.scene.width * scale), round(layout.scene.height * scale)
        self.insides: Any = None
        self._still: Surface | None = None

    def channels(self) -> Mapping[str, str]:
        """The name and colour of each of the selector's channels."""
        raise NotImplementedError

    def draw_task(self, canvas: Canvas, moment: Moment) -> None:
        """Fill `layout.scene` and `layout.task`."""
        raise NotImplementedError

    def close(self) -> None:
        pass

    def draw(self, surface: Surface, moment: Moment, speed: float = 1.0) -> None:
        surface.blit(self._still or self._draw_still(surface, moment))
        canvas, layout = Canvas(surface, self.scale), self.layout
        canvas.text(f"{moment.time:.1f} s", (layout.size[0] - 16, 19), 20, anchor="midright")
        if speed != 1:
            canvas.text(f"speed ×{speed:.3g}", (layout.size[0] - 16, 40), 13, DIM, "midright")
        selector = moment.scenario.selector_at(moment.time)
        canvas.text(_caption(selector), (16, 40), 13, DIM, room=layout.size[0] - 130)
        self.draw_task(canvas, moment)
        if layout.channels:
            self._draw_channels(canvas, layout.channels, moment.now)
        if layout.strip:
            self._draw_strip(canvas, layout.strip, moment)
        if self.insides:
            self.insides.draw(canvas, moment.rows, selector)

    def _draw_still(self, like: Surface, moment: Moment) -> Surface:
        self._still = Surface(self.size, 0, like)
        self._still.fill(BACKGROUND)
        canvas, layout, scenario = Canvas(self._still, self.scale), self.layout, self.scenario
        title = f"{scenario.title or scenario.task.capitalize()}: {scenario.selector.name}"
        canvas.text(title, (16, 19), 20, bold=True, room=layout.size[0] - 130)
        if box := layout.channels:
            canvas.panel(box, "Each action's bid, and its permission to act")
            canvas.text("salience (the bid)", (box.x + 90, box.y + 38), 12, DIM)
            canvas.text("gate (the permission)", (box.x + 244, box.y + 38), 12, DIM)
            self._name_rows(canvas, box, 50)
        if box := layout.strip:
            wide = box.width > 400
            canvas.panel(
                box,
                f"{'What was selected in the' if wide else 'The'} last {self.history:g} seconds",
            )
            canvas.text("now", (box.right - 12, box.y + 16), 12, DIM, "midright")
            self._name_rows(canvas, box, 32)
        if box := layout.insides:
            colours = list(self.channels().values())
            self.insides = Insides(scenario.selector, moment.rows, box, colours)
            self.insides.draw_still(canvas)
        return self._still

    def _name_rows(self, canvas: Canvas, box: Rect, top: int) -> None:
        for name, (y, height) in zip(self.channels(), self._rows(box, top), strict=True):
            canvas.text(name, (box.x + 12, y), min(height + 2, 14), room=74)

    def _rows(self, box: Rect, top: int) -> list[tuple[float, float]]:
        """The middle and the height of each channel's row in a panel."""
        pitch = (box.height - top - 8) / len(self.channels())
        return [
            (box.y + top + pitch * (n + 0.5), min(0.8 * pitch, 18))
            for n in range(len(self.channels()))
        ]

    def _draw_channels(self, canvas: Canvas, box: Rect, now: Any) -> None:
        bars = zip(self.channels().values(), self._rows(box, 50), strict=True)
        for channel, (colour, (y, height)) in enumerate(bars):
            canvas.bar((box.x + 90, y - height / 2, 144, height), now["salience"][channel], colour)
            canvas.bar((box.x + 244, y - height / 2, 144, height), now["gate"][channel], colour)

    def _draw_strip(self, canvas: Canvas, box: Rect, moment: Moment) -> None:
        width = box.width - 102
        times = moment.time - np.linspace(self.history, 0, round(width * self.scale))
        rows = np.searchsorted(moment.rows["time"], times - 1e-9).clip(max=len(moment.rows) - 1)
        gates = moment.rows["gate"][rows] * (times > 0)[:, None]
        bars = zip(self.channels().values(), self._rows(box, 32), strict=True)
        for channel, (colour, (y, height)) in enumerate(bars):
            shades = _mix(rgb(WELL), rgb(colour), gates[:, channel])
            canvas.picture(shades[None], (box.x + 90, y - height / 2, width, height))


def make_view(scenario: Scenario, layout: Panels = FULL, scale: float = 1.0) -> View:
    return resolve_name(scenario.view)(scenario, layout, scale)


def _mix(low: Sequence[int], high: Sequence[int], shares: Array) -> Array:
    return (low + np.subtract(high, low) * shares[:, None]).astype(np.uint8)


def _caption(selector: Any) -> str:
    changed = [
        f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in selector.__repr_args__()
    ]
    return "A simulated robot. Its selector has " + (", ".join(changed) or "its default parameters")
