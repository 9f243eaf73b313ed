"""What the flanker scenarios report."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bgswitch.analysis.trial_measures import conflict_measures
from bgswitch.common.errors import InputError
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.scenarios.migration import filled
from bgswitch.scenarios.trials import TrialScenario

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NO_SOAS = dict.fromkeys(["agent.no_go", "agent.no_go_salience"], "which takes no SOAs")
UNUSED = {
    "cm-network": NO_SOAS,
    "eb-network": NO_SOAS | {"agent.threshold": "since the scenario's selector decides"},
}
"""The networks' keys that a scenario never reads, and why."""


class FlankerScenario(FlankerDesign, TrialScenario):
    name = FlankerDesign.name

    @classmethod
    def from_format_1(cls, table: dict[str, Any]) -> dict[str, Any]:
        return filled(super().from_format_1(table), {"agent": {"front_end": "cm-network"}})

    def require_effect(self, keys: Collection[str]) -> None:
        super().require_effect(keys)
        for key, reason in UNUSED.get(self.agent.front_end, {}).items():
            if key in keys:
                raise InputError(f"{key} does nothing for {self.agent.front_end}, {reason}.")

    def measure_trials(self, trials: pd.DataFrame) -> dict[str, float]:
        from bgswitch.analysis.sequence import sequence_means

        if "repetition" not in trials:
            return conflict_measures(trials)
        effects = sequence_means(trials).set_index(["measure", "repetition"])["mean"]
        return conflict_measures(trials) | {
            f"sequence_effect_{100 * share:g}_s": effects.get(("sequence_effect", share), np.nan)
            for share in self.repetition
        }

    def draw_trials(self, trials: pd.DataFrame) -> "Figure":
        from bgswitch.analysis.people_figure import conflict_figure
        from bgswitch.analysis.sequence import draw_sequences, sequence_means

        def sequences(ax: Any) -> None:
            draw_sequences(ax, sequence_means(trials))
            ax.set_title("After each kind of trial, with 95% intervals")

        return conflict_figure(
            trials, sequences if "repetition" in trials and not any(self.soas) else None
        )
