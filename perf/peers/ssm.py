"""ssm-simulators: diffusion and LCA trials. Its GSL generator runs only with several threads."""

import numpy as np
from ssms.basic_simulators.simulator import simulator
from timing import rate

TASKS = {
    "diffusion": ("ddm", [1, 1, 0.5, 0], 1),
    "lca": ("lca_3", [2, 1, 1, 1.5, 0, 0, 0, 0.5, 0.5, 0], 0),
}


def measure() -> dict:
    found = {}
    for name, (model, theta, first) in TASKS.items():

        def trials(count: int, threads: int, model: str = model, theta: list = theta) -> dict:
            options = {"smooth_unif": False, "random_state": 0}
            return simulator(theta, model, count, n_threads=threads, **options)

        rates = {n: rate(lambda n=n, trials=trials: trials(10_000, n), 10_000) for n in (1, 2)}
        best = max(rates, key=rates.__getitem__)
        sample = trials(200_000, best)
        rt = sample["rts"].ravel()
        statistics = [
            np.mean(sample["choices"] == first),
            rt.mean(),
            *np.quantile(rt, (0.1, 0.5, 0.9)),
        ]
        found[name] = {
            "rate": rates[best],
            "rates": rates,
            "statistics": list(map(float, statistics)),
        }
    return found
