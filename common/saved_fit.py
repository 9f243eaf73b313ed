"""What `fit.json`, `fit.json:NAME` and `fit.json:NAME@LEVEL` stand for."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bgswitch.common.errors import InputError, unknown
from bgswitch.common.output import read_json


@dataclass(frozen=True)
class SavedFit:
    """A fit's file, and the participant who was asked for. With none, it is the group."""

    path: Path
    participant: str
    content: dict[str, Any] = field(repr=False)

    def __post_init__(self) -> None:
        if self.participant and self.participant not in self.participants:
            raise unknown(f"participant, in {self.path},", self.participant, self.participants)
        table = self.entry.get("selector") if isinstance(self.entry, dict) else None
        if not isinstance(table, dict) or not isinstance(table.get("name"), str):
            raise InputError(
                f"{self.path} holds no selector. Make one with: bgswitch fit --selector NAME"
            )

    @property
    def participants(self) -> dict[str, Any]:
        found = self.content.get("participants")
        return found if isinstance(found, dict) else {}

    @property
    def entry(self) -> dict[str, Any]:
        """The selector, front end, delays and task that were asked for."""
        return self.participants[self.participant] if self.participant else self.content

    @property
    def is_format_1(self) -> bool:
        return self.content["format"] == 1


def find_fit(wanted: str) -> SavedFit | None:
    """The fit that a `--selector` names, if it names one."""
    stem, found, participant = f"{wanted}:".partition(".json:")
    if not found or ".py:" in stem:
        return None
    path = Path(stem + ".json")
    return SavedFit(path, participant.removesuffix(":"), read_json(path))
