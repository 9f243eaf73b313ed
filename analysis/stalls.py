"""When a forager's body gets nowhere, and the likely cause."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bgswitch.analysis.bout_meter import Body, ratio
from bgswitch.analysis.gates import CLEAN, NONE, PARTIAL, current, state
from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.records import record

STALL_NEED = 0.35
CRUMB = 0.1  # of a full mouthful; less is not feeding
WORTH_A_WARNING = 0.25  # of a run
CAUSES = {
    "conflict": "Two or more gates were open at once, and their behaviours pulled against each "
    "other. Bids that are equal do that, and so does too much dopamine.",
    "indecision": "No gate opened fully. The bids were too weak, or too many were alike: the "
    "published circuits choose between two, and basal-ganglia-contrast among many.",
    "dithering": "It changed its mind before it got anywhere, for lack of persistence.",
    "futility": "It kept to one behaviour that did no good: its way was blocked, or it rested, "
    "or stayed at a trough that was empty or no longer needed.",
}
CONFLICT, INDECISION, DITHERING, FUTILITY = range(len(CAUSES))
SUPPLY = record(whole=("need", "channel"), double=("mouthful",))
WATCH = record(
    whole=("still", "pending", "stalled", "stall", "longest", "doing", "since_change"),
    single=("x", "y"),
)


class Progress(NamedTuple):
    """A robot that neither feeds nor gets `metres` away within `seconds` is getting nowhere."""

    metres: float
    seconds: float

    @classmethod
    def of(cls, robot: Any) -> "Progress":
        """A fifth of a second's way at top speed, in a second and the time to turn round."""
        return cls(robot.top_speed / 5, 1 + np.pi * robot.axle / 2 / robot.top_speed)


class Stalls:
    def __init__(
        self, batch: int, behaviours: Sequence[str], dt: float, inventory: Any, progress: Progress
    ) -> None:
        needs = [need.name for need in inventory.needs]
        supplies = [
            (needs.index(s.need), behaviours.index(s.behaviour), min(s.intake, s.later_intake) * dt)
            for s in inventory.supplies
        ]
        self._watch, self._causes = np.zeros(batch, WATCH), np.zeros((batch, len(CAUSES)), int)
        self._watch["x"] = np.inf  # so that the first row sets the place
        self._dt, self._supplies = dt, np.array(supplies, SUPPLY)
        self._limits = progress.metres, round(progress.seconds / dt)

    def feed(self, block: Mapping[str, Array], needs: Array, intakes: Array) -> Body:
        """`needs` and `intakes` are (kinds, rows, batch)."""
        place = np.array([block["active"], block["x"], block["y"]])
        feeding, still = np.empty((2, *place.shape[1:]), np.int64)
        columns = place, needs, intakes, np.ascontiguousarray(block["gate"])
        _watch(columns, self._supplies, *self._limits, self._watch, self._causes, feeding, still)
        return Body(place[0], intakes, feeding, still, self._limits[1])

    def columns(self, rows: Array) -> dict[str, Array]:
        cause = np.array([*CAUSES])[self._causes.argmax(axis=1)]
        return {
            "stalled_share": ratio(self._watch["stalled"], rows),
            "longest_stall_s": (self._watch["longest"] * self._dt).round(9),
            "stall_cause": np.where(self._watch["stalled"] > 0, cause, "none"),
        }


def stall_warning(metrics: Mapping[str, Any]) -> str:
    """Plain words on a run that was stalled for long, or an empty string."""
    share = metrics.get("stalled_share") or 0
    if share < WORTH_A_WARNING:
        return ""
    cause = CAUSES.get(str(metrics.get("stall_cause")), "")
    return f"The robot was stalled for {share:.0%} of the run. {cause}".strip()


@kernel
def _watch(
    columns: tuple[Array, Array, Array, Array],
    supplies: Array,
    metres: float,
    patience: int,
    watch: Array,
    causes: Array,
    feeding: Array,
    still: Array,
) -> None:
    """Fills in the channel that feeds the robot, or -1, and the rows since it last got anywhere."""
    place, needs, intakes, gate = columns
    for row in range(place.shape[1]):
        for lane in range(len(watch)):
            if not place[0, row, lane]:
                continue
            w, x, y = watch[lane], place[1, row, lane], place[2, row, lane]
            fed, most = -1, np.float32(0)
            for index in range(len(supplies)):
                supply, intake = supplies[index], intakes[index, row, lane]
                # A need that is met takes in only what it rises by, and that is no meal.
                unmet = needs[supply.need, row, lane] > 2 * intake
                if unmet and intake > max(most, CRUMB * supply.mouthful):
                    fed, most = supply.channel, intake
            if fed >= 0 or (x - w.x) ** 2 + (y - w.y) ** 2 > metres**2:
                w.x, w.y, w.still, w.pending, w.stall = x, y, 0, 0, 0
            else:
                needy = False
                for need in range(len(needs)):
                    needy |= needs[need, row, lane] > STALL_NEED
                w.still, w.pending = w.still + 1, w.pending + needy
            if w.still >= patience and w.pending:
                causes[lane, _cause(w, gate[row, lane], patience)] += 1
                w.stalled, w.stall = w.stalled + w.pending, w.stall + w.pending
                w.longest, w.pending = max(w.longest, w.stall), 0
            feeding[row, lane], still[row, lane] = fed, w.still


@helper
def _cause(w: Any, gates: Array, patience: int) -> int:
    doing, kind = current(gates, gates, w.doing), state(gates)
    w.doing, w.since_change = doing, w.since_change + 1 if doing == w.doing else 0
    if kind == CLEAN:
        return DITHERING if w.since_change < patience else FUTILITY
    return INDECISION if kind in (PARTIAL, NONE) else CONFLICT
