"""The measures, on traces whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.analysis import gates
from bgswitch.analysis.foraging_meter import ForagingMeter
from bgswitch.analysis.foraging_tally import COLUMNS

NAMES = ("eat", "drink", "flee", "explore", "rest")
THREAT = {"predator": 1, "predator_seen": 1}


def measured(*stretches, full_rows=None, block=10**6):
    """Each stretch is (rows of 0.1 s, behaviour or gates, other columns)."""
    rows = []
    for count, doing, *other in stretches:
        gate = [name == doing for name in NAMES] if not isinstance(doing, list) else doing
        base = dict.fromkeys((*COLUMNS, "fate"), 0) | {"active": 1, "gate": gate, "salience": gate}
        rows += [base | (other[0] if other else {})] * count
    meter = ForagingMeter(
        1, NAMES, ("alive", "hunger", "thirst", "predator"), 0.1, full_rows or len(rows)
    )
    for first in range(0, len(rows), block):
        part = rows[first : first + block]
        meter.feed({name: np.array([[row[name]] for row in part], float) for name in part[0]})
    return meter.metrics()[0], meter.tables()["bouts"]


def test_a_gap_and_the_same_behaviour_again_is_no_switch():
    metrics, bouts = measured((100, "eat"), (100, None), (200, "eat"), (200, "rest"))
    assert metrics["switches_per_min"] == pytest.approx(1)
    assert metrics["idle_share"] == pytest.approx(1 / 6)
    assert bouts[["start", "end"]].to_numpy().tolist() == [[0, 10], [20, 40], [40, 60]]


def test_a_dither_is_a_meal_given_up_early_for_the_other_need():
    sip, meal = {"eaten": 0.004, "drunk": 0.004}, {"eaten": 0.006, "drunk": 0.006}
    metrics, bouts = measured(
        (10, "eat", sip),
        (10, "drink", meal),
        (10, "eat", sip),
        (10, "flee"),
        (10, "drink"),
        (10, "eat"),
    )
    assert list(bouts.dither) == [True, False, False, False, True, False]
    assert metrics["dithers_per_min"] == pytest.approx(20)
    assert metrics["meal_intake"] == pytest.approx((0.04 + 0.06 + 0.04) / 3)


def test_interruption_is_a_median_in_which_a_miss_counts_whole():
    hungry = THREAT | {"hunger": 0.8}
    metrics, _ = measured(
        *((2, "eat", THREAT), (9, "flee", THREAT), (5, "eat")),
        *((4, "eat", THREAT), (9, "flee", THREAT), (5, "eat")),
        *((30, "eat", hungry), (5, "eat")),
        (1, "eat", THREAT),  # cut short by the time limit
    )
    assert (metrics["threats"], metrics["threats_missed"]) == (3, 1)
    delays = [metrics[f"interruption{kind}_s"] for kind in ("", "_low_need", "_high_need")]
    assert delays == pytest.approx([0.4, 0.3, 3])


def test_death_ends_a_threat_and_well_being():
    metrics, _ = measured((20, "eat", THREAT), (1, "eat", THREAT | {"fate": 3}), full_rows=42)
    assert (metrics["fate"], metrics["survival_s"], metrics["threats_missed"]) == (
        "predator",
        2.1,
        1,
    )
    assert (metrics["interruption_s"], metrics["well_being"]) == pytest.approx((2, 0.5))


def test_false_alarms_follow_whims_and_not_predators():
    whim = {"whim": 1}
    metrics, _ = measured(
        *((1, "eat", whim), (2, "eat"), (9, "flee")),
        *((1, "eat", whim), (9, "eat"), (9, "flee"), (1, "eat")),
        *((1, "eat", whim), (9, "flee", THREAT)),
        (5, "flee", whim),
    )
    assert (metrics["whims"], metrics["false_alarms"]) == (4, 2)


def test_switching_time_and_states():
    metrics, _ = measured((5, "eat"), (3, [0.6, 0.6, 0, 0, 0]), (2, [0.1, 1, 0, 0, 0]))
    assert metrics["switching_time_s"] == pytest.approx(0.3)
    assert [metrics[f"{name}_share"] for name in gates.STATES] == [0.5, 0.2, 0, 0.3, 0]


def test_the_current_behaviour_is_the_widest_gate_and_then_the_most_salient():
    gate = np.array([[0.5, 0.2], [0.6, 0.9], [1, 1], [1, 1]])
    salience = np.array([[1, 0], [1, 0], [0.3, 0.3], [0.9, 0.8]])
    assert list(gates.behaviours(gate, salience)) == [-1, 1, 1, 0]


@given(
    st.lists(
        st.tuples(
            st.integers(1, 9),
            st.sampled_from([*NAMES, None]),
            st.sampled_from([{}, THREAT, {"whim": 1}, {"eaten": 0.01}]),
        ),
        min_size=1,
    ),
    st.integers(1, 7),
)
def test_measures_do_not_depend_on_how_the_trace_is_cut(stretches, block):
    (whole, all_bouts), (pieces, cut_bouts) = (
        measured(*stretches),
        measured(*stretches, block=block),
    )
    assert pieces == pytest.approx(whole, nan_ok=True)
    assert cut_bouts.equals(all_bouts)
