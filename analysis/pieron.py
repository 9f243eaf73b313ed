"""Piéron's law, time = floor + scale × intensity^-exponent, fitted as in the thesis (A.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from bgswitch.common.jit import Array


@dataclass(frozen=True)
class Pieron:
    floor: float
    scale: float
    exponent: float
    r_squared: float

    def time(self, intensity: Array) -> Array:
        return self.floor + self.scale * intensity**-self.exponent


def fit_pieron(intensity: Array, time: Array) -> Pieron:
    """Least squares by the simplex method, in linear coordinates: logarithms flatter the fit.

    Given the exponent, the floor and the scale are linear, so only the exponent is searched.
    """

    def given(exponent: float) -> Pieron:
        terms = np.column_stack([np.ones(len(time)), intensity**-exponent])
        (floor, scale), *_ = np.linalg.lstsq(terms, time)
        unexplained = np.var(time - terms @ (floor, scale)) / np.var(time)
        return Pieron(float(floor), float(scale), float(exponent), float(1 - unexplained))

    best = minimize(lambda x: -given(x[0]).r_squared, [1.0], method="Nelder-Mead", tol=1e-9)
    return given(best.x[0])
