"""The measures, on traces whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.analysis import gates
from bgswitch.analysis.foraging_meter import ForagingMeter
from bgswitch.analysis.stalls import Progress, stall_warning
from bgswitch.analysis.threats import COLUMNS
from bgswitch.envs.foraging.task import ForagingTask

NAMES = ("eat", "drink", "flee", "explore", "rest")
OTHERS = ("fate", "speed", "y", "eaten", "drunk")
NEEDY = {"thirst": 0.4}
STUCK = NEEDY | {"x": 0}
THREAT = {"predator": 1, "predator_seen": 1}


def measured(*stretches, full_rows=None, block=10**6):
    """Each stretch is (rows of 0.1 s, behaviour or gates, other columns).

    The robot makes way unless its `x` is given, and a second without that is a stall.
    """
    rows = []
    for count, doing, *other in stretches:
        gate = [name == doing for name in NAMES] if not isinstance(doing, list) else doing
        base = dict.fromkeys((*COLUMNS, *OTHERS), 0) | {"active": 1, "gate": gate, "salience": gate}
        base |= {"hunger": 0.1, "thirst": 0.1}
        rows += [base | {"x": len(rows) + n} | (other[0] if other else {}) for n in range(count)]
    sizes = full_rows or len(rows), 3, Progress(0.2, 1.0)
    meter = ForagingMeter(1, NAMES, 0.1, ForagingTask().inventory, *sizes)
    for first in range(0, len(rows), block):
        part = rows[first : first + block]
        kinds = {name: float if name in ("gate", "salience") else np.float32 for name in part[0]}
        meter.feed({key: np.array([[row[key]] for row in part], kinds[key]) for key in kinds})
    return meter.metrics()[0], meter.tables()["bouts"]


def test_a_gap_and_the_same_behaviour_again_is_no_switch():
    metrics, bouts = measured((100, "eat"), (100, None), (200, "eat"), (200, "rest"))
    assert metrics["switches_per_min"] == pytest.approx(1)
    assert metrics["idle_share"] == pytest.approx(1 / 6)
    assert bouts[["start", "end"]].to_numpy().tolist() == [[0, 10], [20, 40], [40, 60]]


def test_a_dither_is_a_meal_given_up_early_for_the_other_need():
    sip, meal = {"eaten": 0.004}, {"drunk": 0.006}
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


def test_a_meal_given_up_for_exploring_is_a_dither_but_a_pause_in_one_is_not():
    sip = {"eaten": 0.003}
    metrics, bouts = measured(
        *((10, "eat", sip), (2, "drink"), (10, "eat", sip), (10, "explore")),
        *((10, "eat", sip), (18, "explore")),
    )
    assert list(bouts.dither) == [False, False, False, True, False]
    assert (metrics["dithers_per_min"], metrics["flickers_per_min"]) == pytest.approx((10, 10))


def test_a_flicker_is_never_a_bout_a_switch_or_a_dither():
    metrics, bouts = measured(*[(2, "eat"), (1, "drink")] * 19, (3, "rest"))
    assert list(bouts.behaviour) == ["rest"]
    rates = [
        metrics[f"{name}_per_min"] for name in ("flickers", "switches", "dithers", "reversals")
    ]
    assert rates == pytest.approx([380, 0, 0, 0])


def test_a_reversal_is_a_return_within_two_seconds():
    metrics, _ = measured(
        *((5, "rest"), (19, "flee"), (20, "rest"), (6, "flee"), (5, "explore"), (5, "rest"))
    )
    assert (metrics["reversals_per_min"], metrics["switches_per_min"]) == pytest.approx((10, 50))


def test_a_stall_is_a_body_in_need_that_gets_nowhere_for_long_whatever_its_gates():
    metrics, _ = measured(
        *((30, None, {"x": 0}), (10, None, NEEDY)),  # content, and then on its way with no gate
        *((10, "eat", STUCK), (9, "eat", NEEDY)),  # a pause
        *((21, "eat", STUCK), (20, "eat", STUCK | {"eaten": 0.005})),
    )
    assert (metrics["stalled_share"], metrics["longest_stall_s"]) == pytest.approx((0.2, 2))
    assert not stall_warning(metrics)


@pytest.mark.parametrize(
    "crumbs", [{"eaten": 0.0005}, {"eaten": 0.002, "hunger": 0.002}], ids=["ajar", "sated"]
)
def test_crumbs_are_not_feeding(crumbs):
    metrics, _ = measured((100, "eat", STUCK | crumbs), (5, "drink"))
    assert metrics["stalled_share"] > 0.9
    assert np.isnan(metrics["meal_s"])


@pytest.mark.parametrize(
    ("cause", "words", "stretches"),
    [
        ("conflict", "gates were open at once", [(40, [1, 1, 0, 0, 0], STUCK)]),
        ("indecision", "No gate opened", [(40, [0.2, 0.1, 0, 0, 0], STUCK)]),
        ("dithering", "changed its mind", [(4, "eat", STUCK), (4, "drink", STUCK)] * 5),
        ("futility", "kept to one behaviour", [(40, "explore", STUCK)]),
    ],
)
def test_a_long_stall_is_put_in_words_with_its_cause(cause, words, stretches):
    metrics, _ = measured(*stretches, (38, "eat"))
    assert metrics["stall_cause"] == cause
    assert "stalled for 50% of the run" in stall_warning(metrics)
    assert words in stall_warning(metrics)


def test_bouts_and_meals_are_what_the_body_does():
    nibbling, feeding = {"eaten": 0.004, "x": 0}, {"drunk": 0.01, "x": 0}
    metrics, bouts = measured(
        *((20, [0.4, 0, 0, 0, 0], nibbling), (10, "drink"), (30, [1, 0.99, 0, 0, 0], feeding)),
        (500, "explore", STUCK),
    )
    assert bouts.to_numpy()[:, :3].tolist() == [["eat", 0, 2], ["drink", 2, 6], ["explore", 6, 6.9]]
    assert (metrics["meal_s"], metrics["meal_intake"]) == pytest.approx((2.5, 0.19))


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


def test_death_ends_well_being_and_does_not_shorten_a_miss():
    metrics, _ = measured((20, "eat", THREAT), (1, "eat", THREAT | {"fate": 3}), full_rows=42)
    assert (metrics["fate"], metrics["survival_s"], metrics["threats_missed"]) == (
        "predator",
        2.1,
        1,
    )
    assert (metrics["interruption_s"], metrics["well_being"]) == pytest.approx((3, 0.45))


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
            st.sampled_from([{}, THREAT, {"whim": 1}, {"eaten": 0.01}, NEEDY, STUCK]),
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
