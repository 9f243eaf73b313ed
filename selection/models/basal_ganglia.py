"""The basal ganglia of Gurney, Prescott and Redgrave, with Humphries and Gurney's thalamic loop."""

from typing import ClassVar

from bgswitch.selection.circuits.circuit import Circuit
from bgswitch.selection.circuits.parts import Link, Nucleus, reweighted


class BasalGanglia2001(Circuit):
    """Basal ganglia alone, with no loop and no persistence (Gurney, Prescott & Redgrave 2001)."""

    name = "basal-ganglia-2001"
    salience_range = (0.64, 1.0)

    nuclei = (
        Nucleus("d1", threshold=0.2, label="striatum D1"),
        Nucleus("d2", threshold=0.2, label="striatum D2"),
        Nucleus("stn", threshold=-0.25, label="STN"),
        Nucleus("gpe", threshold=-0.2, label="GPe"),
        Nucleus("gpi", threshold=-0.2, label="GPi"),
    )
    links = published_links = (
        Link("salience", "d1", 1.0, dopamine="d1", name="salience_to_input"),
        Link("salience", "d2", 1.0, dopamine="d2", name="salience_to_input"),
        Link("salience", "stn", 1.0, name="salience_to_input"),
        Link("stn", "gpe", 0.9, spread="all", name="stn_to_pallidum", limit=1.1),
        Link("stn", "gpi", 0.9, spread="all", name="stn_to_pallidum", limit=1.1),
        Link("d2", "gpe", -1.0),
        Link("gpe", "gpi", -0.3, limit=0.7),
        Link("d1", "gpi", -1.0),
        Link("gpe", "stn", -1.0),
    )


class BasalGanglia(Circuit):
    """Basal ganglia in a thalamocortical loop (Humphries & Gurney 2002)."""

    name = "basal-ganglia"
    salience_range = (0.18, 1.0)

    nuclei: ClassVar[tuple[Nucleus, ...]] = (
        *BasalGanglia2001.nuclei,
        Nucleus("ctx", label="cortex"),
        Nucleus("vl", label="thalamus"),
        Nucleus("trn", label="reticular n."),
    )
    links = published_links = (
        Link("ctx", "d1", 0.5, dopamine="d1", name="ctx_to_input", tune=(0.2, 0.8)),
        Link("ctx", "d2", 0.5, dopamine="d2", name="ctx_to_input"),
        Link("ctx", "stn", 0.5, name="ctx_to_input"),
        *reweighted(
            BasalGanglia2001.links, salience_to_input=0.5, stn_to_pallidum=0.8, gpe_to_gpi=0.4
        ),
        Link("salience", "ctx", 1.0),
        Link("vl", "ctx", 1.0),
        Link("ctx", "vl", 1.0),
        Link("gpi", "vl", -1.0),
        Link("trn", "vl", -0.1, name="trn_to_own_vl"),
        Link("trn", "vl", -0.7, spread="others", name="trn_to_other_vl"),
        Link("ctx", "trn", 1.0),
        Link("vl", "trn", 1.0),
        Link("gpi", "trn", -0.0),  # in the paper, but not in its deposited code
    )


class BasalGanglia2006(BasalGanglia):
    """The basal ganglia of Prescott et al.'s 2006 robot, in Girard's re-implementation."""

    name = "basal-ganglia-2006"
    salience_range = (0.27, 1.0)

    links = published_links = reweighted(
        BasalGanglia.links,
        stn_to_pallidum=0.9,
        gpe_to_gpi=0.3,
        trn_to_own_vl=0.125,
        trn_to_other_vl=0.4,
        gpi_to_trn=0.2,
    )
