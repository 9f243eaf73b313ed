"""The circuits against what their authors' own programs compute."""

import numpy as np
import pandas as pd
import pytest

from bgswitch.selection import make_selector, reaction_times, simulate

FILES = {
    "basal-ganglia": "humphries2002.csv",
    "basal-ganglia-2001": "gurney2001.csv",
    "contracting": "girard2008.csv",
}


def held(*segments, steps=2000):
    return np.repeat([[*segment, *[0] * (6 - len(segment))] for segment in segments], steps, axis=0)


def run_case(name, dopamine, rows):
    salience = rows.pivot(index="segment", columns="channel", values="salience").to_numpy()
    return simulate(make_selector(name, dopamine=dopamine), held(*salience))


@pytest.mark.parametrize("name", FILES)
def test_outputs_and_times_match_the_reference(shared, name):
    table = pd.read_csv(shared / "reference" / FILES[name])
    for (case, dopamine), rows in table.groupby(["case", "dopamine"]):
        trace = run_case(name, dopamine, rows)
        for row in rows.itertuples():
            first = max(row.segment - 1, 0) * 2000
            if row.residual <= 1e-6:
                for nucleus, values in trace.signals.items():
                    got = values[first + 1999, row.channel - 1]
                    assert got == pytest.approx(getattr(row, nucleus), abs=1e-4), (case, nucleus)
            gpi = trace.signals["gpi"][first : first + 2000, row.channel - 1]
            for level, expected in (
                (0, row.t_zero_ms),
                (0.025, row.t_0p025_ms),
                (0.05, row.t_0p05_ms),
            ):
                reached = np.flatnonzero(gpi <= level)
                got = reached[0] + 1 if len(reached) else np.nan
                assert got == pytest.approx(expected, abs=1, nan_ok=True), (case, dopamine, level)


def test_time_course_matches_the_reference(shared):
    cases = pd.read_csv(shared / "reference" / FILES["basal-ganglia"]).query("dopamine == 0.2")
    course = pd.read_csv(shared / "reference" / "humphries2002_trace.csv")
    for case, rows in course.groupby("case"):
        trace = run_case("basal-ganglia", 0.2, cases[cases.case == case])
        steps = (rows.segment - 1) * 2000 + rows.t_ms - 1
        for nucleus, values in trace.signals.items():
            assert values[steps, rows.channel - 1] == pytest.approx(rows[nucleus], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "gpi"),
    [
        ("basal-ganglia", 0.14483),
        ("basal-ganglia-2001", 0.16953),
        ("basal-ganglia-2006", 0.16953),
        ("contracting", 0.095515),
        ("basal-ganglia-2019", 0.10317),  # from the equations; its authors' code was not run
    ],
)
def test_rest(name, gpi):
    trace = simulate(make_selector(name), held([0], steps=50))
    assert trace.signals["gpi"] == pytest.approx(gpi, abs=1e-5)
    assert trace.gate.max() < 1e-4


@pytest.mark.parametrize("dt", [0.001, 0.01])
def test_time_to_select_one_channel_whatever_the_callers_step(dt):
    salience = held(*[[s] for s in (0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)], steps=1)
    table = reaction_times(make_selector("basal-ganglia"), salience, dt=dt)
    assert list(table.rt * 1000) == pytest.approx([1298, 410, 246, 178, 144, 111, 93], abs=1.01)


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("basal-ganglia", 0.18),
        ("basal-ganglia-2006", 0.27),
        ("basal-ganglia-2001", 0.64),
        ("basal-ganglia-2019", 0.36),
        ("contracting", 0.42),
    ],
)
def test_floor(name, floor):
    assert make_selector(name).salience_range[0] == floor
    salience = held([floor - 0.015], [floor + 0.015], steps=1)
    assert list(reaction_times(make_selector(name, gain=1), salience, timeout=20).choice) == [-1, 0]


@pytest.mark.parametrize(
    ("segments", "selected"),
    [
        ([[0.5], [0.5, 0.55]], 0),
        ([[0.5], [0.5, 0.6]], 1),
        ([[0.6, 0.6]], -1),
        ([[0.5], [0.1]], 0),
        ([[0.5], [0.05]], -1),
    ],
)
def test_persistence_and_latching(segments, selected):
    assert simulate(make_selector("basal-ganglia"), held(*segments)).selected[-1] == selected


def test_saturation_opens_both_gates_and_selects_the_more_salient():
    trace = simulate(make_selector("basal-ganglia"), held([0.9], [0.9, 1]))
    assert list(trace.gate[-1, :2]) == [1, 1]
    assert trace.selected[-1] == 1


def test_a_lesion_shows_against_the_intact_resting_output():
    trace = simulate(make_selector("basal-ganglia", lesion_gpi=0.25), held([0], steps=5))
    assert trace.gate == pytest.approx(0.25, abs=1e-4)


def test_dopamine_can_differ_between_receptors():
    trace = simulate(make_selector("basal-ganglia-2001", dopamine_d1=0.5), held([0.5]))
    assert trace.signals["d1"][-1, 0] == pytest.approx(1.5 * 0.5 - 0.2, abs=1e-5)
    assert trace.signals["d2"][-1, 0] == pytest.approx(0.8 * 0.5 - 0.2, abs=1e-5)


@pytest.mark.parametrize("noise", [{"noise": 0.1}, {"input_noise": 0.3}])
def test_noise_does_not_change_with_dt(noise):
    selector = make_selector("basal-ganglia", **noise)
    coarse, fine = (
        reaction_times(selector, [0.5, 0], 3000, dt, seed=0).rt for dt in (0.001, 0.00025)
    )
    assert coarse.std() > 0.005
    assert fine.std() == pytest.approx(coarse.std(), rel=0.08)
