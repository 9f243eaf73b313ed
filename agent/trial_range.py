"""Whether a front end keeps a circuit within its working range, noise and brief pulses apart."""

import numpy as np

from bgswitch.agent.front_ends import FrontEnd
from bgswitch.agent.watcher import Watcher
from bgswitch.common.noise import streams
from bgswitch.envs.trials.clockwork import INSTRUCTION, MANUAL, SEEN_COLUMNS, SIGN
from bgswitch.envs.trials.screen import STIMULUS
from bgswitch.envs.trials.timeline import Timeline
from bgswitch.selection import Selector
from bgswitch.selection.columns import Columns
from bgswitch.selection.working_range import ROUNDING, saturated

STEP, STEPS = 0.001, 500
NOISES = ("noise", "variability")
MOST_SCREENS = 256
STANDARD_ERRORS = 5


def require_working_range(timeline: Timeline, front_end: FrontEnd, *selectors: Selector) -> None:
    limited = [each for each in selectors if each.salience_limit < np.inf]
    level = held_salience(timeline, front_end) if limited else 0
    for selector in limited:
        if level * selector.gain > ROUNDING * selector.salience_limit:
            raise saturated(selector, level, f"The front end {front_end.name!r} gives a salience")


def held_salience(timeline: Timeline, front_end: FrontEnd) -> float:
    """The most that any stimulus brings, on average from 0.25 to 0.5 s after it appears."""
    kind, period = np.nonzero(timeline.screens[..., SIGN] == STIMULUS)
    screens = np.zeros((len(kind), SEEN_COLUMNS), np.int64)
    screens[:, :4] = timeline.screens[kind, period]
    facts = timeline.kinds[kind]
    screens[:, INSTRUCTION], screens[:, MANUAL] = facts["instruction"], facts["manual"]
    screens = np.unique(screens, axis=0)
    if not len(screens):
        return 0.0
    screens = screens[:: -(-len(screens) // MOST_SCREENS)].copy()
    quiet = front_end.model_copy(update={key: 0.0 for key, _ in front_end if key in NOISES})
    task, count = timeline.task, len(screens)
    lanes, steps = Columns.repeating(quiet, count), np.full(count, STEPS)
    watcher = Watcher(task, count, STEP)
    watcher.look(screens, steps)
    pathways = quiet.pathways(lanes, len(task.responses), STEP, streams(0, count))
    late = pathways.run(watcher.percept, steps)[-STEPS // 2 :]
    # A user's front end may have noise under another name.
    error = np.diff(late, axis=0, prepend=late[:1]).std(axis=0) / np.sqrt(2 * len(late))
    return float((late.mean(axis=0) - STANDARD_ERRORS * error).max())
