"""Reaction-time tasks by name."""

import pandas as pd

from bgswitch.common.registry import Registry
from bgswitch.envs.trials.stimulus import COLOURS
from bgswitch.envs.trials.task import TrialTask

BUILT_IN = {
    "stroop": "stroop:StroopDesign",
    "stroop-switching": "stroop:StroopSwitching",
    "flanker": "flanker:FlankerDesign",
    "simon": "simon:Simon",
    "stop-signal": "stop_signal:StopSignal",
    "go-nogo": "go_nogo:GoNoGo",
    "dots": "dots:Dots",
    "bandit": "learning:Bandit",
    "probabilistic-selection": "learning:ProbabilisticSelection",
}
TASKS: Registry[type[TrialTask]] = Registry(
    "task",
    TrialTask,
    {name: f"bgswitch.envs.trials.{place}" for name, place in BUILT_IN.items()},
    "bgswitch.envs.trials.conformance:check_task",
)


def task_of(trials: pd.DataFrame) -> TrialTask:
    """The task that a schedule's column `task` names, with its usual settings."""
    name = str(trials["task"].iloc[0]) if "task" in trials and len(trials) else "stroop"
    if name not in ("colour", "word", "stroop"):
        return TASKS[name]()
    named = pd.Categorical(trials["target"]).categories
    colours = max([2, *(number for number, colour in enumerate(COLOURS, 1) if colour in named)])
    return TASKS["stroop-switching" if "transition" in trials else "stroop"].parse(
        {"colours": colours}
    )
