"""What a fit says of a scenario, beside its selector: the front end, the delays and the task."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from bgswitch.common.errors import InputError
from bgswitch.common.output import read_json
from bgswitch.selection import find_selector

DELAY_KEYS = ("non_decision", "non_decision_sd", "lapse", "lapse_time", "miss")
LAPSE_SCALE = {"flanker": 0.15, "stroop": 0.35}
"""Usual decision times (s). A lapse of format 1 lasted a multiple of the decision's own time."""


def fitted_people(selector: str) -> list[str]:
    """`fit.json:NAME` for each participant of a fit, unless `selector` names one, or no fit."""
    path, name = _split(selector)
    people = read_json(path).get("participants") if path and not name else None
    if not isinstance(people, dict):
        return []
    return [
        f"{path}:{x}" for x in people if isinstance(people[x], dict) and "level" not in people[x]
    ]


def fitted_settings(selector: str, table: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that `--selector fit.json[:PARTICIPANT]` sets in the scenario `table`.

    In another task than the fitted one, only the selector goes.
    """
    path, name = _split(selector)
    if path is None or table.get("task", "foraging") == "foraging":
        return {}
    from bgswitch.envs.trials import Delays

    fit = read_json(path)
    try:
        entry = fit.get("participants", {}).get(name) if name else fit
        if not entry or "front_end" not in entry:
            return {}
        entry = _from_format_1(entry, fit) if fit["format"] == 1 else entry
        task, front_end = dict(entry["task"]), dict(entry["front_end"])
        if task.pop("name") != table["task"]:
            return {}
        residual, sd, lapse, tail, miss = (float(entry[key]) for key in DELAY_KEYS)
        agent = {"front_end": front_end.pop("name"), **front_end}
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} is damaged: {type(error).__name__} {error}.") from None
    delays = Delays.of(residual, sd, tail, tail_share=lapse, miss=miss)
    # A circuit was fitted with these saliences, whether or not they are in its working range.
    as_fitted = {"selector.allow_saturation": True} if find_selector(selector).stimulable else {}
    return {**task, "agent": agent, "delays": dict(delays), **as_fitted}


def _split(selector: str) -> tuple[Path | None, str]:
    stem, found, name = f"{selector}:".partition(".json:")
    return Path(stem + ".json") if found and ".py:" not in stem else None, name.removesuffix(":")


def _from_format_1(entry: dict[str, Any], fit: dict[str, Any]) -> dict[str, Any]:
    """The group had no delays of its own, so it takes its people's mean."""
    people = [entry] if "non_decision" in entry else fit["participants"].values()
    name = "flanker" if entry["front_end"]["name"].endswith("-network") else "stroop"
    delay = {key: fmean(x[key] for x in people) for key in DELAY_KEYS if key != "lapse_time"}
    delay["lapse_time"] = fmean(x["lapse_delay"] for x in people) * LAPSE_SCALE[name]
    task = {"name": name} | ({"deadline": fit["deadline"]} if fit.get("deadline") else {})
    front_end = entry["front_end"]
    if name == "stroop":
        task["colours"] = fit.get("colours", 2)
    else:  # every fitted trial ran at the first trial's level of control
        front_end = front_end | {"memory": 1.0}
    return entry | delay | {"task": task, "front_end": front_end}
