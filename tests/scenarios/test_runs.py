import json
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from bgswitch.common.errors import InputError
from bgswitch.scenarios import load_scenario, open_run, run
from bgswitch.scenarios.files import build_scenario
from bgswitch.scenarios.session import Session

STORED = Path(__file__).parents[1] / "fixtures" / "run-1"
RELEASED = {  # x, y, hunger and thirst after 40 s, from version 0.1.0
    "hysteresis": [-0.378, -0.408, 0.248, 0.446],
    "basal-ganglia": [-2.966, 2.009, 0.386, 0.534],
}
SHORT = ("--no-video", "--set", "duration=40")


def test_a_seed_and_a_runs_own_scenario_repeat_it(cli, tmp_path):
    a, b, c, d = (tmp_path / name for name in "abcd")
    for seed, out in (3, a), (3, b), (4, d):
        assert cli("run", "foraging", "--selector", "lca", "--seed", seed, *SHORT, "--out", out)[
            ::2
        ] == (0, "")
    cli("run", a / "scenario.toml", "--no-video", "--out", c)
    for name in "bouts.csv", "trace.npy", "summary.json", "scenario.toml":
        assert (a / name).read_bytes() == (b / name).read_bytes() == (c / name).read_bytes()
        assert (a / name).read_bytes() != (d / name).read_bytes()
    summary = json.loads((a / "summary.json").read_text())
    assert (summary["format"], summary["seed"], summary["metrics"]["survival_s"]) == (2, 3, 40)
    assert np.load(a / "trace.npy")["signal_evidence"].shape == (2000, 5)


def test_a_folder_in_use_is_left_alone(cli, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    status, _, error = cli("run", "foraging", "--out", tmp_path)
    assert (status, "is in use" in error) == (2, True)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


def test_changes_made_by_hand_are_repeated():
    session = Session(load_scenario("foraging"))
    for rows, change in (
        (33, {"selector": {"dopamine": 0.4, "lesion_stn": 0.5}}),
        (100, {"place": "predator", "position": (3, 2)}),
        (7, {"place": "food", "position": (0, 2)}),
    ):
        session.advance(rows)
        session.change(**change)
    session.advance(400)
    by_hand = session.result()
    assert by_hand.trace["predator"][132:134].tolist() == [0, 1]
    assert run(by_hand.scenario).trace[:].tobytes() == by_hand.trace[:].tobytes()
    assert run(by_hand.scenario.but(changes=())).trace["x"][-1] != by_hand.trace["x"][-1]


def test_a_plugins_run_opens_without_its_code_and_repeats_with_it(cli, tmp_path, plugin):
    first = ("foraging", "--selector", plugin("Noisy"), "--set", "selector.bonus=0.3")
    cli("run", *first, *SHORT, "--out", tmp_path / "a")
    assert open_run(tmp_path / "a").scenario.selector.bonus == 0.3
    again = run(load_scenario(tmp_path / "a" / "scenario.toml", selector=plugin("Noisy")))
    assert again.tables["bouts"].equals(open_run(tmp_path / "a").tables["bouts"])


def test_a_stored_run_of_format_1_opens_whole(cli, tmp_path):
    result = open_run(STORED)
    assert (len(result.trace), result.metrics["survival_s"]) == (75, 1.5)
    assert result.scenario.selector_at(1).dopamine == 0.3
    assert list(result.tables["bouts"].behaviour) == ["drink", "flee"]
    assert cli("replay", STORED, "--video", "--speed", 5, "--out", tmp_path)[0] == 0
    assert "Stalled" in result.figure().axes[3].texts[0].get_text()


def test_a_stored_run_of_format_2_opens_whole_although_a_new_one_would_be_refused(cli, tmp_path):
    folder = STORED.with_name("run-2")
    result = open_run(folder)
    assert (len(result.trace), result.metrics["survival_s"]) == (10, 0.2)
    assert (result.scenario.selector.gain, result.scenario.resources[0].regrowth) == (2, 0.02)
    assert cli("replay", folder, "--video", "--out", tmp_path)[0] == 0
    mended = {"selector.allow_saturation": True, "resources": []}
    again = run(load_scenario(folder / "scenario.toml", mended))
    assert again.trace["gate"] == pytest.approx(result.trace["gate"], abs=1e-4)


def test_a_stored_fit_of_format_2_drives_the_robot():
    file = STORED.with_name("fit-2") / "fit.json"
    scenario = load_scenario("simon", {"trials": 8, "body": "kinematic"}, f"{file}:2")
    person = json.loads(file.read_text())["participants"]["2"]
    assert scenario.selector.selected_at == person["selector"]["selected_at"]
    assert scenario.model.front_end.name == person["front_end"]["name"]
    assert run(scenario, seed=0).metrics["error_rate"] < 0.5


def test_a_stored_scenario_of_format_1_repeats_its_run(physics):
    again = run(load_scenario(STORED / "scenario.toml"))
    assert list(again.tables["bouts"].behaviour) == ["drink", "flee"]
    assert again.trace[-1]["x"] == pytest.approx(0.4682, abs=1e-3)  # as version 0.1.0 gives


@pytest.mark.parametrize(("selector", "released"), RELEASED.items())
def test_format_1_keeps_the_defaults_of_its_time(selector, released):
    table = {"format": 1, "body": "kinematic", "duration": 40, "sensor_noise": 0.001}
    table |= {"needs": {"hunger": 0.35, "thirst": 0.55}, "changes": [{"at": 50, "place": "food"}]}
    last = run(build_scenario(table, selector=selector), seed=3).trace[-1]
    assert [last[key] for key in ("x", "y", "hunger", "thirst")] == pytest.approx(
        released, abs=0.02
    )


def test_python_draws_a_fresh_seed_and_keeps_it():
    scenario = load_scenario("foraging", {"duration": 1, "body": "kinematic"})
    first, second = run(scenario), run(scenario)
    assert first.trace[0]["heading"] != second.trace[0]["heading"]
    assert run(first.scenario).trace[-1] == first.trace[-1]


def test_a_trace_is_indexed_as_an_array_is_from_any_thread():
    trace, rows = open_run(STORED).trace, np.load(STORED / "trace.npy")
    keys = [
        -1,
        0,
        np.int64(3),
        *(slice(a, b, c) for a in (None, -9, 70) for b in (None, 4) for c in (1, -1, -7, 3)),
    ]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(trace.__getitem__, keys * 20))
    assert [each.tobytes() for each in found] == [rows[key].tobytes() for key in keys] * 20
    assert trace.to_frame()["gate_flee"].to_numpy() == pytest.approx(rows["gate"][:, 2])


def test_results_pickle_and_hold_no_file_open():
    resource = pytest.importorskip("resource")
    packed, limits = pickle.dumps(open_run(STORED)), resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
    try:
        results = [pickle.loads(packed) for _ in range(250)]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert results[-1].trace[:].tobytes() == np.load(STORED / "trace.npy").tobytes()


def test_a_result_is_short_in_a_terminal_and_inline_in_a_notebook():
    settings = {"duration": 0.2, "body": "kinematic", "title": "<i>", "camera": "above"}
    result = run(load_scenario("foraging", settings))
    assert len(repr(result)) < 160
    assert "<i>" not in result._repr_html_()
    assert "data:image/png" in result._repr_html_()
    assert result.video(10, 360)._repr_html_().startswith("<video")


@pytest.mark.parametrize("name", ["summary.json", "trace.npy", "bouts.csv", "scenario.toml"])
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", None])
def test_a_damaged_run_gets_a_message(tmp_path, name, content):
    for file in STORED.iterdir():
        if file.name != name or content is not None:
            (tmp_path / file.name).write_bytes(content if file.name == name else file.read_bytes())
    with pytest.raises(InputError, match=name):
        open_run(tmp_path)


def test_a_pickled_trace_is_never_loaded(tmp_path):
    for file in STORED.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
    np.save(tmp_path / "trace.npy", np.zeros(1, [("time", object)]), allow_pickle=True)
    with pytest.raises(InputError, match=r"trace\.npy"):
        open_run(tmp_path)


def test_memory_does_not_grow_with_the_run():
    def peak(duration):
        settings = {"duration": duration, "body": "kinematic"}
        tracemalloc.start()
        assert run(load_scenario("buridan", settings)).metrics["survival_s"] == duration
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(30)
    assert peak(600) < peak(30) + 200_000
