"""This project's own circuit, designed after the published ones failed with three or more bids."""

from dataclasses import replace
from typing import Literal

from bgswitch.common.parameters import chosen, option
from bgswitch.selection.circuits.parts import SALIENCE, Link, Nucleus
from bgswitch.selection.models.basal_ganglia import BasalGanglia

BID = Nucleus("bid", tau=0.005, label="competition")
BEHIND_THE_STAGE = tuple(
    replace(link, source="bid") if link.source == SALIENCE else link for link in BasalGanglia.links
)
COMPETITION = (
    Link(SALIENCE, "bid", 1.0),
    # Below 1, equal bids stay equal. Above it, the excess is a lead that a challenger needs.
    Link("bid", "bid", -1.04, spread="others", name="competition", tune=(0.9, 1.5)),
)


class BasalGangliaContrast(BasalGanglia):
    """The 2002 circuit behind a stage of competition, for many bids (this project's own)."""

    name = "basal-ganglia-contrast"

    nuclei = (BID, *BasalGanglia.nuclei)
    links = (
        *COMPETITION,
        # With more, a bid of 1 would take over 0.3 s to shut an incumbent of 0.9.
        Link("vl", "bid", 0.04, tune=(0, 0.3)),
        *BEHIND_THE_STAGE,
    )
    published_links = BEHIND_THE_STAGE

    input_noise: float = chosen(
        0.01, 0, 10, "SD of the noise on each salience, per 1 ms sample; it breaks an exact tie"
    )
    # The stage picks the winner, so weights behind it could only shut that channel's gate.
    learning_rule: Literal["dopamine", "delta"] = option(
        "delta", "what learns: a weight on each salience, or the weights into D1 and D2"
    )
