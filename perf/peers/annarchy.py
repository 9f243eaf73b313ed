"""ANNarchy: the 2001 basal ganglia, as one block-diagonal network."""

import tempfile

import ANNarchy as ann
import numpy as np
from scipy import sparse
from timing import rate

CHANNELS = 6
OFFSETS = {"d1": 0.2, "d2": 0.2, "stn": -0.25, "gpe": -0.2, "gpi": -0.2}
LINKS = [  # from, to, weight, whether it reaches every channel
    ("salience", "d1", 1.2, False),
    ("salience", "d2", 0.8, False),
    ("salience", "stn", 1.0, False),
    ("gpe", "stn", -1.0, False),
    ("stn", "gpe", 0.9, True),
    ("stn", "gpi", 0.9, True),
    ("d2", "gpe", -1.0, False),
    ("d1", "gpi", -1.0, False),
    ("gpe", "gpi", -0.3, False),
]


def build(copies: int, folder: str) -> tuple:
    network, size = ann.Network(dt=1.0), copies * CHANNELS
    units = {
        "salience": network.create(
            size, ann.Neuron(parameters={"r": ann.Parameter(0.0, locality="local")})
        )
    }
    for name, offset in OFFSETS.items():
        equations = ["40.0 * da/dt = sum(exc) - a", f"r = clip(a - ({offset}), 0.0, 1.0)"]
        units[name] = network.create(size, ann.Neuron(equations=equations))
    for source, target, weight, diffuse in LINKS:
        link = network.connect(units[source], units[target], "exc")
        if diffuse:
            link.from_sparse(
                sparse.block_diag([np.full((CHANNELS, CHANNELS), weight)] * copies, "csr")
            )
        else:
            link.one_to_one(weight)
    network.compile(directory=folder, silent=True)
    return network, units


def measure() -> dict:
    with tempfile.TemporaryDirectory() as folder:
        many, many_units = build(1000, f"{folder}/many")
        many.simulate(2000)
        assert abs(many_units["gpi"].r[0] - 0.16953) < 1e-4, "this is not the 2001 model"
        many_units["salience"].r = np.random.default_rng(0).random(1000 * CHANNELS)
        one, units = build(1, f"{folder}/one")
        saliences = np.random.default_rng(0).random((5000, CHANNELS))

        def closed_loop() -> None:
            for salience in saliences:
                units["salience"].r = salience
                one.step()
                units["gpi"].r  # noqa: B018 (reading it makes a copy)

        return {
            "batch": rate(lambda: many.simulate(2000), 2e6),
            "one": rate(closed_loop, len(saliences)),
        }
