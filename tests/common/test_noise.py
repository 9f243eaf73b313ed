import numpy as np
import pytest
from numba import njit
from scipy import stats

from bgswitch.common.errors import InputError
from bgswitch.common.noise import normal, streams, word


@njit
def normals(stream, count):
    return np.array([normal(stream) for _ in range(count)])


def test_words_are_numpys_sfc64():
    stream, reference = streams(3, 1)[0], np.random.SFC64()
    reference.state = {**reference.state, "state": {"state": stream.copy()}}
    assert [word(stream) for _ in range(100)] == reference.random_raw(100).tolist()


def test_normals_are_normal_out_to_the_tails():
    values = normals(streams(0, 1)[0], 4_000_000)
    assert stats.kstest(values[:500_000], "norm").pvalue > 0.001
    assert values.var() == pytest.approx(1, abs=0.003)
    for level in 2, 3.654, 4.2:
        beyond = int((abs(values) > level).sum())
        assert stats.binomtest(beyond, len(values), 2 * stats.norm.sf(level)).pvalue > 0.001


def test_a_lanes_stream_depends_on_its_own_seed_and_purpose_only():
    assert (streams([4, 9], 2)[1] == streams(9, 1)[0]).all()
    assert (streams(9, 1, 1) != streams(9, 1, 2)).all()


@pytest.mark.parametrize("seed", [-1, 0.5, "a", [1, 2, 3]])
def test_bad_seeds(seed):
    with pytest.raises(InputError, match="seed"):
        streams(seed, 2)
