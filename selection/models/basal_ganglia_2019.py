"""The basal ganglia of Suryanarayana, Hellgren Kotaleski, Grillner and Gurney (2019)."""

from bgswitch.common.parameters import chosen
from bgswitch.selection.circuits.circuit import Circuit
from bgswitch.selection.circuits.parts import Link, Nucleus


class BasalGanglia2019(Circuit):
    """Basal ganglia with prototypic and arkypallidal GPe (Suryanarayana et al. 2019)."""

    name = "basal-ganglia-2019"
    channel_range = (1, 16)  # the least salience that it selects grows with their number
    salience_range = (0.36, 0.85)  # from 0.9, the weaker of two channels can win

    gain: float = chosen(
        0.85, 0, 1000, "multiplies every salience, to keep it in the working range"
    )

    nuclei = (
        Nucleus("d1", threshold=0.2, label="striatum D1"),
        Nucleus("d2", threshold=0.2, label="striatum D2"),
        Nucleus("stn", threshold=-0.25, label="STN"),
        Nucleus("outer", threshold=-0.2, label="outer GPe"),
        Nucleus("inner", threshold=-0.2, label="inner GPe"),
        Nucleus("arky", threshold=-0.2, label="arky. GPe"),
        Nucleus("gpi", threshold=-0.2, label="GPi"),
    )
    links = published_links = (
        Link("salience", "d1", 1.0, dopamine="d1", name="salience_to_input"),
        Link("salience", "d2", 1.0, dopamine="d2", name="salience_to_input"),
        Link("salience", "stn", 1.0, name="salience_to_input"),
        *(Link("arky", to, -0.25, spread="all", name="arky_to_striatum") for to in ("d1", "d2")),
        *(Link("outer", to, 0.5, name="outer_to_striatum") for to in ("d1", "d2")),
        *(Link("inner", to, 0.25, name="inner_to_striatum") for to in ("d1", "d2")),
        Link("outer", "stn", -0.8),
        Link("inner", "stn", -0.8),
        *(Link("stn", to, 0.8, "all", name="stn_to_gpe") for to in ("outer", "inner", "arky")),
        *(Link("d2", to, -1.0, name="d2_to_gpe") for to in ("outer", "inner", "arky")),
        Link("outer", "outer", -0.75),
        Link("outer", "inner", -0.3),
        Link("inner", "inner", -0.75),
        Link("outer", "arky", -0.75),
        Link("inner", "arky", -0.75),
        Link("arky", "arky", -0.75),
        Link("stn", "gpi", 0.9, spread="all"),
        Link("d1", "gpi", -1.0),
        Link("outer", "gpi", -1.0),
        Link("inner", "gpi", -0.2),
    )
