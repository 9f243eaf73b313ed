import numpy as np
import pytest

from bgswitch.common.errors import InputError
from bgswitch.selection import make_selector, start

LCA = make_selector("lca")


@pytest.mark.parametrize("steps", [0.02, 1.5, -1, np.nan, np.inf, "3", None])
def test_steps_are_counted_and_are_no_time(steps):
    with pytest.raises(InputError, match="steps must be a whole number"):
        start(LCA, 2).advance([1, 0], steps)


@pytest.mark.parametrize("steps", [np.int32(3), 3.0, 0.3 / 0.1])
def test_a_whole_number_of_any_type_counts(steps):
    given, plain = start(LCA, 2, seed=0), start(LCA, 2, seed=0)
    given.advance([1, 0], steps)
    plain.advance([1, 0], 3)
    assert (given.snapshot() == plain.snapshot()).all()


@pytest.mark.parametrize("name", ["dt", "seed", "selector", "gain"])
def test_an_assignment_that_would_do_nothing_is_refused(name):
    with pytest.raises(InputError, match=f"switch's {name} would have no effect"):
        setattr(start(LCA, 2), name, 0.02)


def test_a_batch_must_match_its_selectors():
    with pytest.raises(InputError, match="batch of 3 needs one selector or 3, not 2"):
        start([LCA, LCA], 2, batch=3)
