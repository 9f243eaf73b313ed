"""What a fit brings beside its selector: the front end, the delays, the task and the people."""

from statistics import fmean
from typing import Any

from bgswitch.common.errors import InputError
from bgswitch.common.saved_fit import SavedFit
from bgswitch.selection.registry import selector_from_table, selector_table

Table = dict[str, Any]
DELAY_KEYS = ("non_decision", "non_decision_sd", "lapse", "lapse_time", "miss")
LAPSE_SCALE = {"flanker": 0.15, "stroop": 0.35}
"""Usual decision times (s). A lapse of format 1 lasted a multiple of the decision's own time."""


def fitted_keys(fit: SavedFit, task: str, front_end: str) -> Table:
    """The keys that a fit sets, beside the selector, in a scenario with this task and front end.

    A selector is fitted in its front end's units, so in another task it still needs that one.
    """
    if "front_end" not in fit.entry:
        return {}
    try:
        design, parts = _read(fit.entry, fit)
        fitted_task, fitted_front_end = design.pop("name"), parts["agent"]["front_end"]
        everyone = () if fit.participant else fit.participants.values()
        people = [_read(each, fit)[1] for each in everyone if "level" not in each]
        cohort = {"people": _columns(people, parts), "differences": {}} if people else {}
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{fit.path} is damaged: {type(error).__name__} {error}.") from None
    if fitted_task != task and fitted_front_end != front_end:
        raise InputError(
            f"{fit.path} was fitted to {fitted_task} behind the front end {fitted_front_end!r}, "
            f"and its values do not hold for {task} behind {front_end!r}. Use a fit to {task}, or "
            f"keep the fitted front end with --set agent.front_end={fitted_front_end}."
        )
    person = {"agent": parts["agent"], "delays": parts["delays"], "people": {}}
    return (design if fitted_task == task else {}) | person | cohort


def _read(entry: Table, fit: SavedFit) -> tuple[Table, dict[str, Table]]:
    """The task's table, and those of the person's parts."""
    from bgswitch.envs.trials import Delays

    entry = _from_format_1(entry, fit.content) if fit.is_format_1 else entry
    front_end = dict(entry["front_end"])
    residual, sd, lapse, tail, miss = (float(entry[key]) for key in DELAY_KEYS)
    return dict(entry["task"]), {
        "agent": {"front_end": front_end.pop("name"), **front_end},
        "selector": selector_table(selector_from_table(entry["selector"], fit.is_format_1)),
        "delays": dict(Delays.of(residual, sd, tail, tail_share=lapse, miss=miss)),
    }


def _columns(people: list[dict[str, Table]], group: dict[str, Table]) -> dict[str, Table]:
    """Everyone's values of each key in which someone differs from the group."""
    return {
        part: {
            key: values
            for key, usual in group[part].items()
            if set(values := [person[part][key] for person in people]) != {usual}
        }
        for part in group
    }


def _from_format_1(entry: Table, fit: Table) -> Table:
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
