"""The Stroop scenarios."""

from typing import TYPE_CHECKING

import pandas as pd

from bgswitch.analysis import stroop
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.scenarios.trials import TrialScenario

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StroopScenario(StroopDesign, TrialScenario):
    def measure_trials(self, trials: pd.DataFrame) -> dict[str, float]:
        """Means are of correct responses at SOA 0. With two ways to answer, each has a prefix."""
        measures: dict[str, float] = {}
        for mode in dict.fromkeys(self.modes):
            means = stroop.six_means(trials[trials["mode"] == mode])
            own = {
                **{f"{task}_{congruency}_rt_s": rt for (task, congruency), rt in means.items()},
                "interference_s": stroop.interference(means),
                "facilitation_s": stroop.facilitation(means),
                "reverse_interference_s": stroop.interference(means, "word"),
                "r_with_people": stroop.fit_to_people(means).r,
            }
            prefix = f"{mode}_" if len(set(self.modes)) > 1 else ""
            measures |= {prefix + name: value for name, value in own.items()}
        # People's means are for spoken answers.
        measures.pop("manual_r_with_people", None)
        return measures

    def draw_trials(self, trials: pd.DataFrame) -> "Figure":
        from bgswitch.analysis import stroop_figures

        if any(self.soas):
            modes = trials.groupby("mode", observed=True)
            return stroop_figures.soa_figure({f"Robot, {mode}": part for mode, part in modes})
        if trials["mode"].nunique() > 1:
            return stroop_figures.modes_figure(trials)
        return stroop_figures.six_figure(stroop.six_means(trials), "Robot, raw times")
