"""The flanker scenario."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bgswitch.analysis.stroop import mean_rt
from bgswitch.common.parameters import option
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.scenarios.trials import AgentSettings, TrialScenario

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ["congruent", "incongruent"]


class FlankerAgentSettings(AgentSettings):
    front_end: str = option("cm-network", "what turns the stimulus into saliences")


class FlankerScenario(FlankerDesign, TrialScenario):
    agent: FlankerAgentSettings = FlankerAgentSettings()

    def measure_trials(self, trials: pd.DataFrame) -> dict[str, float]:
        from bgswitch.analysis.sequence import sequence_means

        means = mean_rt(trials, "congruency").reindex(KINDS)
        errors = (trials["outcome"] == "error").groupby(trials["congruency"]).mean().reindex(KINDS)
        sequences = sequence_means(trials).set_index(["measure", "repetition"])["mean"]
        return {
            **{f"{kind}_rt_s": means[kind] for kind in KINDS},
            "congruency_effect_s": means["incongruent"] - means["congruent"],
            **{
                f"sequence_effect_{100 * share:g}_s": sequences.get(
                    ("sequence_effect", share), np.nan
                )
                for share in self.repetition
            },
            **{f"{kind}_error_rate": errors[kind] for kind in KINDS},
        }

    def draw_trials(self, trials: pd.DataFrame) -> "Figure":
        from bgswitch.analysis.figures import panels
        from bgswitch.analysis.sequence import draw_sequences, sequence_means
        from bgswitch.common import palette

        figure, (sequences, spread) = panels(1, 2, (4.8, 3.8))
        draw_sequences(sequences, sequence_means(trials))
        sequences.set_title("cC, cI, iC and iI, with 95% intervals", fontsize="medium")
        right = trials[trials["correct"].astype(bool)]
        edges = np.histogram_bin_edges(1000 * right["rt"], 20)
        for kind in KINDS:
            times = 1000 * right["rt"][right["congruency"] == kind]
            spread.hist(times, edges, color=palette.CONGRUENCY[kind], alpha=0.6, label=kind)
        spread.set(xlabel="correct RT (ms)", ylabel="trials")
        spread.legend(frameon=False)
        return figure
