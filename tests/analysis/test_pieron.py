import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.analysis.pieron import fit_pieron

INTENSITY = np.linspace(0.2, 1, 12)


@given(st.floats(0, 0.5), st.floats(0.01, 1), st.floats(0.2, 3))
def test_an_exact_law_is_recovered(floor, scale, exponent):
    fit = fit_pieron(INTENSITY, floor + scale * INTENSITY**-exponent)
    assert (fit.floor, fit.scale, fit.exponent) == pytest.approx((floor, scale, exponent), abs=1e-4)


def test_other_curves_are_told_from_it():
    assert fit_pieron(INTENSITY, 1 - INTENSITY).exponent < 0
    assert fit_pieron(INTENSITY, (INTENSITY - 0.6) ** 2).r_squared < 0.9
