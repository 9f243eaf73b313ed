"""Chapter 5: the routes of word reading in front of the basal ganglia."""

import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis import stroop
from bgswitch.analysis.stroop_figures import modes_figure
from bgswitch.studies.reproduce import stroop_runs as runs
from bgswitch.studies.reproduce.claim import Finding, claim
from bgswitch.studies.reproduce.stroop_runs import ms


@claim(
    "model-2-six-conditions",
    "Stafford 2003, figure 28",
    "Model 2 gives the six basic Stroop means.",
    runs.SIX_CRITERION,
)
def six_conditions() -> Finding:
    return runs.six_conditions(runs.as_in_thesis("model-2"))


@claim(
    "model-2-soa",
    "Stafford 2003, figure 29",
    "Model 2's interference levels off, and no lead causes a wrong response.",
    runs.PLATEAU_CRITERION,
    "The wiring is reconstructed from the text. With the stated weights of 1.1 and bias of -1, an "
    "ignored word's three routes add up to a salience of 0.28, and the basal ganglia selects "
    "anything above about 0.18. Two routes still give 0.20, so no wiring with several routes "
    "mends it. Weights of 1.05 do, as do dynamic inhibition and the no-go signal; the table "
    "has each.",
)
def soa() -> Finding:
    readings: dict[str, dict[str, object]] = {
        "as stated": {},
        "without letters to sounds": {"lesions": ["letters to sounds"]},
        "weights of 1.05": {"weight": 1.05},
        "dynamic inhibition": {"dynamic_inhibition": True},
        "no-go signal": {"no_go": True},
    }
    errors = {
        name: runs.describe_errors(runs.soa_experiment(runs.as_in_thesis("model-2", **changes)))
        for name, changes in readings.items()
    }
    found = runs.plateau(runs.as_in_thesis("model-2"))
    table = pd.DataFrame(errors.items(), columns=["model", "errors"])
    return Finding(found.holds, found.measured, found.figure, [table])


@claim(
    "model-2-manual-colour",
    "Stafford 2003, figure 30",
    "Colours are named faster by hand than by voice, and with less interference.",
    "Manual colour naming has the shorter neutral time and the smaller interference.",
    "People showed more manual interference than the model does: in the thesis's experiment 1 "
    "it was smaller than the vocal, but clear (t(13) = 4.78). Their neutral times were 31 ms "
    "shorter by hand (one-tailed p = 0.06).",
)
def manual_colour() -> Finding:
    vocal, manual, figure = _both_modes()
    neutral = ("colour", "neutral")
    by_hand, by_voice = stroop.interference(manual), stroop.interference(vocal)
    return Finding(
        manual[neutral] < vocal[neutral] and by_hand < by_voice,
        f"By hand and by voice: neutral {ms(manual[neutral])} and {ms(vocal[neutral])}; "
        f"interference {ms(by_hand)} and {ms(by_voice)}.",
        figure,
    )


@claim(
    "model-2-manual-word",
    "Stafford 2003, figure 31",
    "By hand, words are slower than by voice, and slower than colours.",
    "On neutral stimuli, manual word reading is slower than vocal reading and than manual naming.",
)
def manual_word() -> Finding:
    vocal, manual, figure = _both_modes()
    word, spoken = manual["word", "neutral"], vocal["word", "neutral"]
    colour = manual["colour", "neutral"]
    measured = f"Words by hand {ms(word)}, by voice {ms(spoken)}; colours by hand {ms(colour)}."
    return Finding(word > max(spoken, colour), measured, figure)


@claim(
    "model-2-reverse-stroop",
    "Stafford 2003, figure 31",
    "Ink interferes with word reading when the answer is by hand, and not when it is spoken.",
    "By hand, ink slows words by more than 5 ms and by more than words slow ink. By voice it "
    "slows them by less than 5 ms.",
    "People showed the same in experiment 1: t(13) = 2.07 by hand, and 0.01 by voice.",
)
def reverse_stroop() -> Finding:
    vocal, manual, figure = _both_modes()
    reverse, spoken = stroop.interference(manual, "word"), stroop.interference(vocal, "word")
    usual = stroop.interference(manual)
    return Finding(
        reverse > max(0.005, usual) and spoken < 0.005,
        f"Ink slows words by {ms(reverse)} by hand and {ms(spoken)} by voice; by hand, words "
        f"slow ink by {ms(usual)}.",
        figure,
    )


def _both_modes() -> tuple[pd.Series, pd.Series, Figure]:
    trials = runs.experiment(runs.as_in_thesis("model-2"), modes=["vocal", "manual"], colours=3)
    vocal, manual = (stroop.six_means(part) for _, part in trials.groupby("mode"))
    return vocal, manual, modes_figure(trials)
