"""The dashboard of a Stroop or flanker run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pygame import Rect, Surface

from bgswitch.common import palette
from bgswitch.envs.trials.scene import RESPONSE_COLOURS, DeskScene
from bgswitch.envs.trials.screen import FEEDBACK_WORDS, Screen, draw_screen
from bgswitch.envs.trials.stimulus import TASKS
from bgswitch.viewer.canvas import DIM, Canvas
from bgswitch.viewer.dashboard import FULL, Layout, Moment, View
from bgswitch.viewer.trial_times import conditions, draw_times

INSTRUCTIONS = {
    "colour": "Name the ink",
    "word": "Read the word",
    "flanker": "Middle arrow",
}
SIDE, GAP = 300, 8  # the column of panels that takes the right of the scene's box


class TrialView(View):
    history = 10.0

    def __init__(self, scenario: Any, layout: Layout = FULL, scale: float = 1.0) -> None:
        super().__init__(scenario, layout, scale)
        front_end, responses = scenario.agent.make_front_end(), scenario.responses
        count = front_end.channels(len(responses), scenario.selector)
        names = [*responses, "wait"][:count]
        colours = {**RESPONSE_COLOURS, "wait": palette.PURPLE}
        self._channels = {name: colours[name] for name in names}
        signals = front_end.start(len(responses), 1, 0.001, 0).signals()
        self._stages = {name: values.shape[1] for name, values in signals.items()}
        area = layout.scene
        side = Rect(area.right - SIDE - 4, area.y + 4, SIDE, area.height - 8)
        height = 44 + 20 * len(self._stages) if layout.insides else -GAP
        self._pathways = Rect(side.topleft, (SIDE, height))
        self._times = Rect(side.x, side.y + height + GAP, SIDE, side.height - height - GAP)
        self._wide = area.width > 2 * SIDE
        self._desk = Rect(area.topleft, (area.width - self._wide * (SIDE + GAP), area.height))
        size = round(self._desk.width * scale), round(self._desk.height * scale)
        self._scene = DeskScene(responses, size)
        self._plotted: tuple[int, Surface] | None = None

    def channels(self) -> Mapping[str, str]:
        return self._channels

    def draw_task(self, canvas: Canvas, moment: Moment) -> None:
        canvas.picture(self._scene.draw(moment.now), tuple(self._desk))
        self._draw_trial(canvas, moment.now)
        if self._wide:
            self._draw_times(canvas, moment)
        if self._wide and self.layout.insides:
            self._draw_pathways(canvas, moment.now["activity"])

    def close(self) -> None:
        self._scene.close()

    def _draw_trial(self, canvas: Canvas, now: Any) -> None:
        box, scenario, done = self.layout.task, self.scenario, int(now["trials_done"])
        how = "by hand" if now["manual"] else "aloud"
        canvas.panel(box, f"{INSTRUCTIONS[TASKS[now['task']]]}, {how}")
        text = box.x + 12
        if box.width > 300:
            picture = draw_screen(Screen(*now["screen"].tolist()), round(128 * self.scale))
            canvas.picture(np.asarray(picture), (text, box.y + 34, 128, 80))
            text += 140
        lines = [f"{done - scenario.practice} of {scenario.trials} trials done"]
        if done < scenario.practice:
            lines = [f"{done} of {scenario.practice} practice trials done"]
        if done:
            lines.append(f"last: {FEEDBACK_WORDS[now['outcome']]}")
        if done and now["response"] >= 0:
            lines[-1] += f", {scenario.responses[now['response']]} at {1000 * now['rt']:.0f} ms"
            lines.append(f"decided at {1000 * now['decision_time']:.0f} ms")
        for row, line in enumerate(lines):
            canvas.text(line, (text, box.y + 48 + 25 * row), room=box.right - text - 8)

    def _draw_pathways(self, canvas: Canvas, activity: Any) -> None:
        box, colours = self._pathways, list(self._channels.values())[: len(self.scenario.responses)]
        canvas.panel(box, f"Activity in {self.scenario.agent.front_end}")
        levels = iter(activity)
        for row, (stage, units) in enumerate(self._stages.items()):
            y, pitch = box.y + 44 + 20 * row, (box.width - 136) / units
            canvas.text(stage, (box.x + 12, y), 12, room=112)
            for unit in range(units):
                colour = DIM if units % len(colours) else colours[unit % len(colours)]
                canvas.bar((box.x + 128 + pitch * unit, y - 7, pitch - 4, 14), next(levels), colour)

    def _draw_times(self, canvas: Canvas, moment: Moment) -> None:
        """Drawn anew only when a trial has ended."""
        done, practice = int(moment.now["trials_done"]), self.scenario.practice
        area = canvas.pixels(tuple(self._times))
        if self._plotted and self._plotted[0] == done:
            canvas.surface.blit(self._plotted[1], area)
            return
        name, count = ("practice", done) if 0 < practice >= done else ("trials", done - practice)
        canvas.panel(self._times, "Reaction times and their means")
        inside = self._times.inflate(-24, -40).move(0, 13)
        draw_times(canvas, inside, conditions(self.scenario), moment.tables[name][:count])
        self._plotted = done, canvas.surface.subsurface(area).copy()
