"""Nengo: its own basal ganglia network, without neurons, which is its quickest mode."""

import nengo
import numpy as np
from timing import rate


def measure() -> dict:
    saliences = np.random.default_rng(0).random((2000, 6))
    with nengo.Network() as model:
        model.config[nengo.Ensemble].neuron_type = nengo.Direct()
        ganglia = nengo.networks.BasalGanglia(6)
        nengo.Connection(nengo.Node(lambda t: saliences[int(t * 1000) % 2000]), ganglia.input)
        nengo.Connection(ganglia.output, nengo.Node(lambda t, x: None, size_in=6))
    with nengo.Simulator(model, progress_bar=False) as simulator:
        return {"one": rate(lambda: simulator.run_steps(2000), 2000)}
