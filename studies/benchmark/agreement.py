"""Whether the kinematic body can stand in for the PyBullet one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bgswitch.studies.benchmark.entry import BODIES, Entry
from bgswitch.studies.benchmark.scores import estimate

TOLERANCE = {  # the larger of an absolute and a relative difference
    "well_being": (0.03, 0.0),
    "survival_s": (6.0, 0.0),
    "dithers_per_min": (1.0, 0.25),
    "interruption_s": (0.02, 0.25),
}


def agreement(entries: Sequence[Entry]) -> pd.DataFrame:
    """For each main measure: how far the bodies differ, and whether they rank selectors alike."""
    rows = []
    for measure, (absolute, relative) in TOLERANCE.items():
        means = pd.DataFrame(
            {
                body: {
                    e.label: estimate(e.tuned.tests[f"{body} body"][measure]).mean for e in entries
                }
                for body in BODIES
            }
        ).dropna()
        gap = (means["kinematic"] - means["pybullet"]).abs()
        outside = gap.index[gap > np.maximum(absolute, relative * means["pybullet"]) + 1e-9]
        rows.append(
            {
                "measure": measure,
                "tolerance": f"{absolute:g}" + (f" or {relative:.0%}" if relative else ""),
                "largest difference": float(gap.max()),
                "rank correlation": float(means.corr("spearman").iloc[0, 1]),
                "outside the tolerance": ", ".join(outside) or "none",
            }
        )
    return pd.DataFrame(rows)
