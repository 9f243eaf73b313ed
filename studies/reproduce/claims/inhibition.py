"""Chapter 6: inhibition of the irrelevant pathway, 100 ms after its stimulus appears."""

import numpy as np

from bgswitch.analysis.stroop import PEOPLE_SOA
from bgswitch.analysis.stroop_figures import soa_figure
from bgswitch.studies.reproduce import stroop_runs as runs
from bgswitch.studies.reproduce.claim import Claim, Finding, claim
from bgswitch.studies.reproduce.stroop_runs import ms


def _peak_claim(model: str, figure: int) -> Claim:
    @claim(
        f"inhibition-{model}",
        f"Stafford 2003, figure {figure}",
        f"With dynamic inhibition, {model} shows most interference near SOA 0, as people do.",
        "No error; incongruent colour naming peaks within 100 ms of SOA 0, more than 2 ms above "
        "its level at long leads; without the inhibition there is no such peak.",
        "The peak is in the right place, but is far smaller than people's.",
    )
    def peak() -> Finding:
        inhibited = runs.soa_experiment(runs.as_in_thesis(model, dynamic_inhibition=True))
        plain = runs.soa_experiment(runs.as_in_thesis(model))
        times, people = runs.conflict_times(inhibited), PEOPLE_SOA["colour", "incongruent"]
        height = times.max() - times.iloc[0]
        needed = runs.conflict_times(plain).idxmax() < -0.1
        return Finding(
            inhibited["correct"].all() and abs(times.idxmax()) <= 0.1 and height > 0.002 and needed,
            f"The peak is at SOA {ms(times.idxmax())} and stands {ms(height)} (raw) above the "
            f"plateau; in people, {ms(people.max() - people.iloc[0])}.",
            soa_figure({f"{model}, without": plain, f"{model}, with inhibition": inhibited}),
        )

    return peak


model_1 = _peak_claim("model-1", 35)
model_2 = _peak_claim("model-2", 36)


@claim(
    "inhibition-cohen",
    "Stafford 2003, figure 37",
    "Dynamic inhibition does not rescue Cohen's model: its counters still fill in the end.",
    "With the inhibition, incongruent colour naming still slows with every step of lead past "
    "0.4 s, and some lead up to 5 s gives a wrong response.",
)
def no_rescue() -> Finding:
    model = runs.as_in_thesis("cohen", bias=-4.9, dynamic_inhibition=True)
    trials = runs.soa_experiment(model, (np.arange(-50, 5) / 10).tolist())
    leading = runs.conflict_times(trials).loc[:-0.4].dropna()
    return Finding(
        (np.diff(leading) < 0).all() and len(runs.wrong_soas(trials)) > 0,
        f"Times rise from {ms(leading.iloc[-1])} to {ms(leading.iloc[0])}; "
        f"{runs.describe_errors(trials)}.",
        soa_figure({"cohen, with inhibition": trials}),
    )
