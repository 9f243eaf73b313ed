"""Chapter 4: Cohen's architecture in front of the basal ganglia."""

import numpy as np

from bgswitch.analysis import stroop
from bgswitch.analysis.figures import panels
from bgswitch.studies.reproduce import stroop_runs as runs
from bgswitch.studies.reproduce.claim import Finding, claim

THESIS_SLOPE = -0.459


@claim(
    "model-1-six-conditions",
    "Stafford 2003, figure 21",
    "Model 1 gives the six basic Stroop means.",
    runs.SIX_CRITERION,
)
def six_conditions() -> Finding:
    return runs.six_conditions(runs.as_in_thesis("model-1"))


@claim(
    "model-1-practice",
    "Stafford 2003, figure 22",
    "With practice, Model 1's colour naming speeds up by a power law.",
    "Over the first 100 epochs, log time falls along a line in log epochs with R² of 0.9 or more.",
    f"The thesis has a slope of {THESIS_SLOPE} and R² = 0.948, and gives neither its learning rate "
    "nor its epochs. The slope depends on both: times cannot fall below the 93 ms that the basal "
    "ganglia needs at full salience, so the line flattens as training goes on.",
)
def practice() -> Finding:
    def time_after(count: int) -> float:
        pupil = runs.as_in_thesis("model-1", epochs=count, word_practice=0)
        return runs.experiment(pupil, tasks=["colour"], congruencies=["neutral"])["rt"].mean()

    epochs = np.arange(1, 101)
    times = 1000 * np.array([time_after(count) for count in epochs.tolist()])
    epochs, times = epochs[np.isfinite(times)], times[np.isfinite(times)]
    line = stroop.Line.through(np.log10(epochs), np.log10(times))
    figure, (ax,) = panels(size=(5.5, 3.6))
    ax.loglog(epochs, times, ".", label="model-1")
    ax.loglog(epochs, 10**line.intercept * epochs**line.slope, label="power law")
    ax.set(xlabel="epochs of colour naming", ylabel="reaction time (ms)")
    ax.yaxis.set_major_formatter("{x:.0f}")
    ax.yaxis.set_minor_formatter("{x:.0f}")
    ax.legend(frameon=False)
    return Finding(
        line.slope < 0 and line.r**2 >= 0.9,
        f"Slope {line.slope:.2f} (thesis: {THESIS_SLOPE}), R² = {line.r**2:.3f}, from epoch "
        f"{epochs[0]}, the first with an answer.",
        figure,
    )


@claim(
    "model-1-soa",
    "Stafford 2003, figure 23",
    "An ignored word stays below the salience that the basal ganglia can select, so interference "
    "levels off and no lead causes a wrong response.",
    runs.PLATEAU_CRITERION,
    "This depends on when training stops, which is chosen here: after 17 epochs, four more than "
    "the default, an ignored word passes the floor. The thesis's plateau begins at 0.2 s.",
)
def soa() -> Finding:
    return runs.plateau(runs.as_in_thesis("model-1"))
