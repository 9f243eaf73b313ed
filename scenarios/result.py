"""A finished run, and the folder that stores it."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from pydantic import create_model

from bgswitch.analysis.stalls import stall_warning
from bgswitch.common.errors import InputError
from bgswitch.common.output import read_json, write_json, writing
from bgswitch.common.registry import using_plugins
from bgswitch.scenarios.files import build_scenario, read_table, task_class, to_toml
from bgswitch.scenarios.inline import Video, shown, summary_html
from bgswitch.scenarios.scenario import Scenario
from bgswitch.scenarios.trace import RunTrace
from bgswitch.selection import Selector, selector_names

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

WRITE_VIDEO = "bgswitch.viewer.video:write_video"  # by name, as a scenario's view is


@dataclass(frozen=True, repr=False)
class Result:
    """`tables` holds `bouts` for foraging, and `trials` for the reaction-time tasks."""

    scenario: Scenario
    metrics: dict[str, Any]
    tables: "dict[str, pd.DataFrame]"
    trace: RunTrace

    def figure(self) -> "Figure":
        return self.scenario.figure(self)

    def video(self, speed: float = 1.0, height: int = 720) -> Video:
        """The dashboard as a video, which plays in a notebook and has a `save(path)`."""
        with TemporaryDirectory() as folder:
            resolve_name(WRITE_VIDEO)(self, Path(folder, "video.mp4"), speed, height=height)
            return Video(Path(folder, "video.mp4").read_bytes())

    def save(self, folder: Path | str, video: bool | None = None) -> None:
        """Write the run folder, which must be new or empty.

        By default only a run with an environment's own pictures, from `run_in`, gets its video.
        """
        with writing(Path(folder)) as staging:
            self.write_files(staging)
        if video or (video is None and self.trace.pictures is not None):
            resolve_name(WRITE_VIDEO)(self, Path(folder, "video.mp4"))

    @property
    def headlines(self) -> dict[str, Any]:
        """The main measures."""
        keys = self.scenario.headlines or self.metrics
        return {key: self.metrics[key] for key in keys if key in self.metrics}

    @property
    def warning(self) -> str:
        """Plain words on what went wrong that the numbers may hide, or an empty string."""
        return stall_warning(self.metrics)

    def __repr__(self) -> str:
        first = [f"{key} {shown(value)}" for key, value in self.headlines.items()][:3]
        return f"<Result of {self._title}; {', '.join(first)}>"

    def _repr_html_(self) -> str:
        from bgswitch.analysis.report import png

        title = f"{self._title} (simulated)"
        return summary_html(title, self.headlines, self.warning, png(self.figure()))

    @property
    def _title(self) -> str:
        scenario = self.scenario
        return f"{scenario.title or scenario.task}: {scenario.selector.name}, seed {scenario.seed}"

    def write_files(self, folder: Path) -> None:
        from bgswitch.analysis.figures import save
        from bgswitch.common.tables import write_csv

        scenario = self.scenario
        (folder / "scenario.toml").write_text(to_toml(scenario), encoding="utf-8")
        self.trace.save(folder / "trace.npy")
        for name, table in self.tables.items():
            write_csv(table, folder / f"{name}.csv")
        save(self.figure(), folder / "figure.png")
        about = {"simulated": True, "task": scenario.task, "selector": scenario.selector.name}
        columns = {name: list(table) for name, table in self.tables.items()}
        summary = {**about, "seed": scenario.seed, "tables": columns}
        write_json(folder / "summary.json", {**summary, "metrics": self.metrics})


def open_run(folder: Path | str) -> Result:
    """Read a run folder. A plug-in's code is not needed, and is not loaded."""
    from bgswitch.common.tables import read_csv

    folder = Path(folder)
    if not (folder / "summary.json").is_file():
        raise InputError(f"{folder} is not a finished run: it has no summary.json.")
    summary = read_json(folder / "summary.json")
    names, metrics = summary.get("tables"), summary.get("metrics")
    if not isinstance(names, dict) or not isinstance(metrics, dict):
        raise InputError(f"{folder / 'summary.json'} lacks a run's 'tables' or 'metrics'.")
    table = read_table(folder / "scenario.toml")
    if "selector" not in table:
        raise InputError(f"{folder / 'scenario.toml'} is not a run's: it names no selector.")
    with using_plugins(parts=task_class(table).stand_ins(table)):
        scenario = build_scenario(table, selector=_stand_in(table["selector"]))
    tables = {name: read_csv(folder / f"{Path(name).name}.csv", names[name]) for name in names}
    return Result(scenario, metrics, tables, RunTrace.open(folder / "trace.npy", scenario.channels))


def _stand_in(table: Any) -> Selector | None:
    """For a plug-in that is not installed: its name and parameters, with no rule."""
    if not isinstance(table, dict) or table.get("name") in (None, *selector_names()):
        return None
    fields: Any = {key: (Any, value) for key, value in table.items() if key != "name"}
    return create_model(str(table["name"]), __base__=Selector, **fields)()
