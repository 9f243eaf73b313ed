"""Section 2.3: what Cohen's architecture learns, and what it needs in order to learn."""

from itertools import islice, product

import numpy as np
import pandas as pd
from pydantic import InstanceOf

from bgswitch.agent.front_ends import two_pathways as net
from bgswitch.agent.front_ends.cohen import INTO_HIDDEN, INTO_OUTPUT, Cohen
from bgswitch.analysis import stroop
from bgswitch.analysis.figures import panels
from bgswitch.common.jit import Array
from bgswitch.studies.reproduce import stroop_runs as runs
from bgswitch.studies.reproduce.claim import Finding, claim

RATE = Cohen().learning_rate
COUNTS = (1, net.WORDS_PER_COLOUR)
NETWORKS, MOST_EPOCHS = 10, 2000
SMALL = 0.1  # the reach of small random weights
IN_TIME = 0.2  # the lead that fills a counter in 50 cycles
EVERY_STIMULUS = net.patterns(2, COUNTS, full=True)


class Given(Cohen):
    given: InstanceOf[net.Weights]

    def weights(self, colours: int) -> net.Weights:
        return self.given


@claim(
    "cohen-mutual-interference",
    "Stafford 2003, figure 11",
    "While shape names are being learned, there is a time when colour and shape each interfere "
    "with the other.",
    "Colour interferes more at first and shape more in the end, and at some epoch each slows "
    "the other by 5% or more.",
    "Shapes take the place of the word pathway, which is idle in this experiment. The epoch "
    "depends on the learning rate, which the thesis does not give; it found the effect at 250.",
)
def mutual_interference() -> Finding:
    start = net.tied(2, np.array([INTO_HIDDEN[0], [2, -2]]), np.array([INTO_OUTPUT[0], [0, 0]]))
    history = list(islice(net.epochs(start, net.patterns(2, (0, 1)), RATE), 2001))
    rows = {}
    for epoch in np.geomspace(50, 2000, 25).astype(int):
        means = stroop.six_means(runs.experiment(Given(given=history[epoch], wait=0.0)))
        rows[epoch] = [
            stroop.interference(means, t) / means[t, "neutral"] for t in ("word", "colour")
        ]
    slowing = 100 * pd.DataFrame(rows, ["colour slows shape naming", "shape slows colour naming"]).T
    figure, (ax,) = panels(size=(6, 3.6))
    ax.semilogx(slowing, marker=".", label=slowing.columns)
    ax.set(xlabel="epochs of shape naming", ylabel="interference (% of the neutral time)")
    ax.legend(frameon=False)
    mutual, colour_lead = slowing.min(axis=1), slowing.iloc[:, 0] - slowing.iloc[:, 1]
    return Finding(
        mutual.max() >= 5 and colour_lead.iloc[0] > 0 > colour_lead.iloc[-1],
        f"At epoch {mutual.idxmax()}, each slows the other by at least {mutual.max():.1f}%.",
        figure,
    )


@claim(
    "cohen-attention-gate",
    "Stafford 2003, section 2.3.2",
    "To learn from neutral stimuli alone, the network needs its fixed attention gate but not its "
    "split into pathways. With every stimulus in the training set it needs neither.",
    f"Of {NETWORKS} networks of each kind, at most 1 learns with no gate and neutral stimuli, and "
    "at least 9 learn in every other case.",
    f"To learn is to lead by {IN_TIME} on every stimulus, within {MOST_EPOCHS} epochs: the lead "
    "that fills a counter in 50 cycles.",
    seconds=2,
)
def attention_gate() -> Finding:
    rows = []
    for full, gated, split in product((False, True), (True, False), (True, False)):
        starts = [_start(seed, gated, split) for seed in range(NETWORKS)]
        learned = sum(_learn(*start, full) is not None for start in starts)
        rows.append(("all" if full else "neutral", gated, split, learned))
    table = pd.DataFrame(rows, columns=["stimuli", "gate", "split", "learned"])
    doomed = (table["stimuli"] == "neutral") & ~table["gate"]
    figure, (ax,) = panels(size=(6.5, 3.6))
    names = [
        f"{s} stimuli, {'' if g else 'no '}gate, {'' if p else 'no '}split" for s, g, p, _ in rows
    ]
    ax.bar_label(ax.barh(names[::-1], table["learned"][::-1]), padding=3)
    ax.set(xlabel=f"networks that learned, of {NETWORKS}")
    most, fewest = table["learned"][doomed].max(), table["learned"][~doomed].min()
    measured = f"No gate and neutral stimuli: at most {most}. Otherwise: at least {fewest}."
    return Finding(most <= 1 and fewest >= 9, measured, figure, [table])


@claim(
    "cohen-localist-units",
    "Stafford 2003, section 2.3.3",
    "Given eight hidden units and random weights, the network still codes its inputs locally.",
    f"In at least 9 of {NETWORKS} networks, training succeeds, each of the four inputs drives a "
    "hidden unit above 0.75, and no unit is so driven by two inputs.",
    "The thesis shows one network, with two units for each input. How a pathway's four units "
    "divide between its two inputs is a matter of their random start.",
)
def localist_units() -> Finding:
    inputs, responses = net.patterns(2, COUNTS).inputs, []
    for seed in range(NETWORKS):
        gate = np.repeat(net.untrained(2).hidden, 2, axis=0)
        wide = net.Weights(gate, np.zeros((2, 8)))
        start = _randomised(wide, net.plastic(wide), seed)
        trained = _learn(start, net.plastic(wide), full=False, stop_early=False)
        if trained:
            responses.append(trained.respond(inputs)[0])
    driven: Array = np.array(responses) > 0.75
    localist = int((np.all(driven.sum(1) <= 1, 1) & np.all(driven.any(2), 1)).sum())
    paired = int((driven.sum(2) == 2).all(1).sum())
    figure, (ax,) = panels(size=(6.5, 3))
    picture = ax.imshow(responses[0], vmin=0, vmax=1, cmap="Blues", extent=(0.5, 8.5, 3.5, -0.5))
    figure.colorbar(picture, label="output")
    ax.set_yticks(range(4), ["red ink", "green ink", "the word red", "the word green"])
    ax.set(xlabel="hidden unit", title="The first network")
    measured = f"{localist} are localist; {paired} have exactly two units for each input."
    return Finding(localist >= 9, measured, figure)


def _start(seed: int, gated: bool, split: bool) -> tuple[net.Weights, Array]:
    """Cohen's ±2 within each pathway; whatever else may learn starts small and random."""
    usual = net.untrained(2)
    free = net.plastic(usual, split, gated)
    return _randomised(usual, free & ~net.plastic(usual), seed), free


def _randomised(weights: net.Weights, where: Array, seed: int) -> net.Weights:
    rng = np.random.default_rng(seed)
    hidden = np.where(where, rng.uniform(-SMALL, SMALL, where.shape), weights.hidden)
    return net.Weights(hidden, rng.uniform(-SMALL, SMALL, weights.output.shape))


def _learn(
    start: net.Weights, free: Array, full: bool, stop_early: bool = True
) -> net.Weights | None:
    training = net.epochs(start, net.patterns(2, COUNTS, full), RATE, free)
    for weights in islice(training, 0 if stop_early else MOST_EPOCHS, MOST_EPOCHS + 1, 10):
        red, green = weights.respond(EVERY_STIMULUS.inputs)[1].T
        if np.where(EVERY_STIMULUS.answers, green - red, red - green).min() >= IN_TIME:
            return weights
    return None
