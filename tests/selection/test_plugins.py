import numpy as np
import pytest

from bgswitch.common.errors import InputError
from bgswitch.selection import check_selector, find_selector, make_selector, simulate, start


@pytest.mark.parametrize("name", ["Sticky", "Noisy"])
def test_a_sound_plugin_conforms(plugin, cli, name):
    status, output, _ = cli("check", plugin(name))
    assert (status, output.split()[:2]) == (0, [name, "passes:"])


def test_a_plugin_does_what_its_built_in_twin_does(plugin):
    salience = np.random.default_rng(0).random((300, 5, 4))
    ours = simulate(make_selector("hysteresis", floor=0, gain=2), salience)
    theirs = simulate(find_selector(plugin("Sticky")).but(gain=2), salience)
    assert (ours.selected == theirs.selected).all()
    assert (theirs.signals["held"] == ours.gate).all()


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("Raises", "'Raises' raised ZeroDivisionError"),
        ("WrongShape", r"'WrongShape' returned gates of shape \(3,\), not \(3, 3\)"),
        ("NotANumber", "'NotANumber' returned gates that are NaN"),
        ("FirstWins", "breaks ties by channel index"),
        ("IgnoresDt", "halving dt"),
        ("OwnNoise", "one seed gave two results"),
        ("MixesLanes", "depend on the other lanes"),
        ("Impostor", "a built-in selector's name"),
        ("StepIgnored", "must subclass Selector"),
        ("Stiky", "Did you mean 'Sticky'"),
        ("np", "must be a subclass"),
    ],
)
def test_faults_are_named(plugin, name, fault):
    with pytest.raises(InputError, match=fault):
        check_selector(find_selector(plugin(name)))


def test_clearing_one_lane_leaves_the_others(plugin):
    switch = start(find_selector(plugin("Sticky")), 2, batch=2)
    switch.advance([1, 0])
    switch.clear(np.array([1]))
    assert switch.advance([0.5, 0.55]).tolist() == [[1, 0], [0, 1]]


def test_an_entry_point(tmp_path, monkeypatch, plugin, cli):
    (info := tmp_path / "lab-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[bgswitch.selectors]\nlab-sticky = plugins:Sticky\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(plugin("").removesuffix("plugins.py:"))
    assert make_selector("lab-sticky", bonus=0.3).bonus == 0.3
    assert "lab-sticky" in cli("list")[1]
