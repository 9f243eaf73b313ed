import json
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pygame
import pytest

from bgswitch.common.errors import InputError
from bgswitch.envs.trials import TASKS
from bgswitch.scenarios import load_scenario
from bgswitch.viewer.play import play, scenario_to_play
from bgswitch.viewer.play_keys import names_of
from bgswitch.viewer.play_window import PlayWindow

FIXATION, FEEDBACK = 0.3, 0.2
QUICK = [f"fixation={FIXATION}", "gap=0", f"feedback={FEEDBACK}", "pace=0", "deadline=2"]
KEYS = {"left": "x", "right": "period", "red": "r"}


def wait_for(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("the window never got there")


def xdotool(display, *words):
    return subprocess.run(["xdotool", *map(str, words)], env=display, check=True, timeout=60)


@contextmanager
def playing(display, out, task, *settings):
    """The real command, in a window that has the keyboard."""
    command = [sys.executable, "-c", "from bgswitch.cli.main import main; main()", "play", task]
    command += ["--out", str(out), "--seed", "3", "--participant", "=p02"]
    command += [word for setting in (*QUICK, *settings) for word in ("--set", setting)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=display, text=True, **pipes) as process:
        try:
            wait_for((out / "scenario.toml").exists)
            xdotool(
                display, "search", "--sync", "--onlyvisible", "--pid", process.pid, "windowfocus"
            )
            time.sleep(0.5)
            yield process
        finally:
            process.kill()


def answer(display, responses, delays):
    """Press the space bar, and then each response's key `delay` after its stimulus is due."""
    words, pause = ["key", "--delay", 0, "space"], FIXATION
    for response, delay in zip(responses, delays, strict=True):
        key = KEYS[response]
        words += ["sleep", pause + delay, "key", "--delay", 0, key]
        pause = FEEDBACK + FIXATION
    xdotool(display, *words)


def sit_out_practice(display, out):
    """Its one trial ends only after all compiling, which would upset the timing of the keys."""
    xdotool(display, "key", "space")
    wait_for((out / "practice.csv").exists)
    time.sleep(FEEDBACK + 0.8)


def test_keys_become_trials_that_analyze_reads(display, tmp_path, cli):
    out, delays = tmp_path / "p", [0.7] * 8
    with playing(display, out, "flanker", "trials=8", "practice=1") as process:
        scenario = load_scenario(out / "scenario.toml")
        targets = list(scenario.schedule_for(3)["target"][1:])
        pressed = [*targets[:-1], {"left": "right", "right": "left"}[targets[-1]]]
        sit_out_practice(display, out)
        answer(display, pressed, delays)
        wait_for((out / "simulated_robot.csv").exists)
        xdotool(display, "key", "space")
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 0
    assert all("using the kinematic body" in line for line in errors.splitlines()), errors
    assert "7 of 8 correct" in output
    trials, robot = pd.read_csv(out / "trials.csv"), pd.read_csv(out / "simulated_robot.csv")
    assert list(trials["response"]) == pressed
    assert list(robot["target"]) == targets
    assert set(trials["participant"]) == {"'=p02"}
    assert trials["rt"].notna().all()
    assert json.loads((out / "summary.json").read_text())["simulated"] is False

    status, output, _ = cli("analyze", out / "trials.csv", "--json", "--out", tmp_path / "a")
    assert status == 0
    assert sum(json.loads(output)[kind]["n"] for kind in ("congruent", "incongruent")) == 8


def test_quitting_keeps_every_trial_with_early_and_missing_answers(display, tmp_path):
    out = tmp_path / "p"
    with playing(display, out, "stroop-thesis", 'tasks=["colour"]', "practice=1") as process:
        sit_out_practice(display, out)
        answer(display, ["red"], [-0.2])
        wait_for((out / "trials.csv").exists)
        wait_for(lambda: (out / "trials.csv").read_text().count("\n") > 2)
        xdotool(display, "key", "Escape")
        output, _ = process.communicate(timeout=60)
    trials = pd.read_csv(out / "trials.csv")
    assert list(trials["outcome"][:2]) == ["premature", "omission"]
    assert trials["rt"][0] < 0 and np.isnan(trials["rt"][1])
    assert len(pd.read_csv(out / "practice.csv")) == 1
    assert f"Stopped after {len(trials)} of 96" in output
    assert not (out / "summary.json").exists()


def test_no_display_is_one_message_and_no_folder(cli, tmp_path, monkeypatch):
    pygame.display.quit()
    for name in "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER":
        monkeypatch.delenv(name, raising=False)
    if sys.platform != "linux":
        pytest.skip("only X and Wayland can be hidden like this")
    status, _, errors = cli("play", "stroop", "--out", tmp_path / "p")
    pygame.display.quit()
    assert status == 2 and "no display" in errors
    assert not (tmp_path / "p").exists()


def test_people_get_new_orders_and_counterbalanced_blocks():
    odd, even = (scenario_to_play("flanker", [], None, None, name) for name in ("s01", "s02"))
    assert odd.seed != even.seed
    assert odd.schedule_for(odd.seed)["repetition"].iloc[-1] == 0.7
    assert even.schedule_for(even.seed)["repetition"].iloc[-1] == 0.3


@pytest.mark.parametrize(("task", "name"), [("foraging", "p"), ("stroop", " "), ("stroop", "a\nb")])
def test_what_cannot_be_played_is_refused(task, name):
    with pytest.raises(InputError):
        scenario_to_play(task, [], None, 0, name)


def test_people_take_the_stroop_tasks_in_turn():
    people = (scenario_to_play("stroop", [], None, 0, name) for name in ("s01", "s02"))
    assert [each.schedule_for(0)["task"][0] for each in people] == ["colour", "word"]


@pytest.mark.parametrize(
    ("gives", "place", "meant", "not_meant"),
    [
        ("к", pygame.KSCAN_R, "r", "g"),
        ("χ", pygame.KSCAN_X, "x", "r"),  # Greek
        ("ץ", pygame.KSCAN_PERIOD, ".", "x"),  # Hebrew
        (".", pygame.KSCAN_SLASH, ".", "x"),  # Russian
        (";", pygame.KSCAN_COMMA, ".", "x"),  # French, without Shift
        ("p", pygame.KSCAN_R, "p", "r"),  # Dvorak
        ("y", pygame.KSCAN_Z, "y", "z"),  # German
    ],
)
def test_a_key_is_understood_on_any_layout(gives, place, meant, not_meant):
    names = names_of(pygame.Event(pygame.KEYDOWN, key=ord(gives), scancode=place, unicode=gives))
    assert meant in names and not_meant not in names


@pytest.mark.parametrize("name", TASKS.names())
def test_every_task_can_be_played(name, tmp_path, monkeypatch):
    """Every key is held down, so each trial is answered at once and each page is passed."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(
        PlayWindow, "key_before", lambda _, until, keys=(): (min(keys), until) if keys else None
    )
    scenario = scenario_to_play(name, ["trials=6", "practice=1"], None, 0, "p1")
    folder, trials = play(scenario, "p1", tmp_path / "p")
    saved, robot = (pd.read_csv(folder / file) for file in ("trials.csv", "simulated_robot.csv"))
    assert len(trials) == 6 and saved["response"].notna().all()
    assert list(saved) == [column for column in robot if column not in ("decision_time", "onset")]
    shown = "target" if "target" in robot else "nogo"
    assert list(saved[shown]) == list(robot[shown])
