"""The row of controls under the dashboard, made of pygame_gui's widgets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pygame
import pygame_gui
from pygame_gui.elements import UIButton, UIDropDownMenu, UIHorizontalSlider

from bgswitch.common import palette
from bgswitch.viewer.canvas import DIM, FONTS, INK, PANEL, WELL, Canvas

TOP, HEIGHT, WIDTH = 720, 80, 1280  # design units
_MARGIN, _GAP, _ROW = 12, 8, (TOP + 42, 32)


@dataclass(frozen=True)
class Control:
    """A button; with `span` a slider; with `choices` a menu. `value` reads the present state."""

    width: int
    act: Callable[..., None]
    value: Callable[[], Any]
    caption: Callable[[], str] = str
    span: tuple[float, float] | None = None
    choices: Sequence[str] = ()


class Toolbar:
    def __init__(self, controls: Sequence[Control], canvas: Canvas) -> None:
        self._manager = pygame_gui.UIManager(pygame.display.get_window_size(), _theme(canvas.scale))
        self._widgets: dict[Any, tuple[Control, int]] = {}
        left, origin = _MARGIN, canvas.surface.get_abs_offset()
        for control in controls:
            area = canvas.pixels((left, _ROW[0], control.width, _ROW[1])).move(origin)
            self._widgets[self._widget(control, area)] = control, left
            left += control.width + _GAP

    @property
    def has_open_menu(self) -> bool:
        menus = (widget for widget in self._widgets if isinstance(widget, UIDropDownMenu))
        return any(menu.current_state is menu.menu_states["expanded"] for menu in menus)

    def handle(self, event: pygame.Event) -> None:
        self._manager.process_events(event)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._jump_slider(event.pos)
        if getattr(event, "ui_element", None) not in self._widgets:
            return
        act = self._widgets[event.ui_element][0].act
        if event.type == pygame_gui.UI_BUTTON_PRESSED:
            act()
        elif event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED:
            act(event.value)
        elif event.type == pygame_gui.UI_DROP_DOWN_MENU_CHANGED:
            act(event.text)

    def draw(self, canvas: Canvas, elapsed: float, message: str) -> None:
        canvas.text(message, (_MARGIN + 4, TOP + 6), 14, palette.YELLOW, room=WIDTH - 2 * _MARGIN)
        for widget, (control, left) in self._widgets.items():
            canvas.text(control.caption(), (left + 2, TOP + 31), 13, DIM, room=control.width)
            value = control.value()
            if isinstance(widget, UIButton) and widget.text != value:
                widget.set_text(value)
            elif control.span and not widget.grabbed_slider and widget.get_current_value() != value:
                widget.set_current_value(min(max(value, control.span[0]), control.span[1]))
        self._manager.update(elapsed)
        self._manager.draw_ui(canvas.surface.get_abs_parent())

    def _jump_slider(self, pixel: tuple[int, int]) -> None:
        """pygame_gui's sliders ignore a click on their track."""
        for widget, (control, _) in self._widgets.items():
            on_track = widget.rect.collidepoint(pixel)
            if control.span and on_track and not widget.sliding_button.rect.collidepoint(pixel):
                share = (pixel[0] - widget.rect.left) / widget.rect.width
                control.act(control.span[0] + share * (control.span[1] - control.span[0]))

    def _widget(self, control: Control, area: pygame.Rect) -> Any:
        if control.choices:
            choices: Any = list(control.choices)
            return UIDropDownMenu(
                choices, control.value(), area, self._manager, expansion_height_limit=500
            )
        if control.span:
            low, high = map(float, control.span)
            return UIHorizontalSlider(
                area, low, (low, high), self._manager, click_increment=(high - low) / 20
            )
        return UIButton(area, control.value(), self._manager)


def _theme(scale: float) -> dict[str, Any]:
    face = {"name": "dejavu", "size": str(max(round(14 * scale), 6))}
    face["regular_path"] = str(FONTS / "DejaVuSans.ttf")
    flat = {"shadow_width": "0", "border_width": "1"}
    colours = {"normal_bg": WELL, "dark_bg": PANEL, "normal_text": INK, "normal_border": "#566074"}
    return {
        "defaults": {"colours": colours},
        "button": {"font": face, "misc": flat | {"text_horiz_alignment_padding": "0"}},
        "horizontal_slider": {"misc": flat | {"enable_arrow_buttons": "0"}},
        "#sliding_button": {"colours": {"normal_bg": DIM, "hovered_bg": INK, "active_bg": INK}},
        "drop_down_menu": {"misc": flat | {"expand_direction": "up"}},
        "selection_list": {"misc": flat | {"list_item_height": str(round(26 * scale))}},
    }
