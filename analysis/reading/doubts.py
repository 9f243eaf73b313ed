"""Where a file could mean two things. All of its doubts are put to the user at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from bgswitch.analysis.reading.layout import Layout, merged
from bgswitch.common.errors import InputError

BLANK = "?"
MOST_DOUBTS = 15
Read = TypeVar("Read")


class Doubt(InputError):
    """`options` most likely settle it. They are proposed, and never taken in silence.

    `blanks` are shown in their place where only the user can know. `options` then merely let the
    reading go on to its other doubts.
    """

    def __init__(self, message: str, blanks: Mapping[str, str] | None = None, **options: Any):
        super().__init__(message)
        self.options, self.proposed = options, blanks or options


class Refusal(InputError):
    """Every doubt, the options that settle them, and what those yield if the reading then ends."""

    def __init__(self, reasons: Sequence[str], options: Mapping[str, Any], yields: str) -> None:
        super().__init__(reasons, options, yields)
        self.reasons, self.options, self.yields = reasons, options, yields

    def __str__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return self.with_remedy("these options", given)

    def with_remedy(self, what: str, remedy: str) -> str:
        reasons = list(self.reasons)
        if len(reasons) > 1:
            reasons = [f"{len(reasons)} things are unclear.", *(f"- {x}" for x in reasons)]
        advice = f"Check {what} against your design"
        advice += f", and fill in each {BLANK}" * (BLANK in str(self.options))
        result = f"That reads {self.yields}" if self.yields else "The last point is still open"
        return "\n".join([*reasons, f"{advice}. {result}:", f"  {remedy}"])


def settled(read: Callable[[Layout], Read], layout: Layout, yields: Callable[[Read], str]) -> Read:
    """`read(layout)`. After a doubt, read on with what it proposes, only to gather the others."""
    reasons: list[str] = []
    proposed: dict[str, Any] = {}
    for _ in range(MOST_DOUBTS):
        try:
            result = read(layout)
        except InputError as error:
            doubt = error if isinstance(error, Doubt) else Doubt(str(error))
            reasons += [str(doubt)] * (str(doubt) not in reasons)
            proposed = merged(proposed, doubt.proposed)
            if layout == (layout := layout.but(**doubt.options)):
                break
        else:
            if reasons:
                raise Refusal(reasons, proposed, yields(result))
            return result
    raise Refusal(reasons, proposed, "") if proposed else InputError(reasons[0])
