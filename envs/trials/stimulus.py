"""The words for a trial's stimulus, and the numbers that stand for them.

A stimulus has two parts: ink and word, or the central arrow and its flankers. Each part shows
the index of the response that it calls for, or is `NEUTRAL` (XXXX, black ink) or `ABSENT`.
"""

from typing import NamedTuple

from bgswitch.common.jit import Array

COLOURS = ("red", "green", "blue", "yellow")
DIRECTIONS = ("left", "right")
TASKS = ("colour", "word", "flanker")
CONGRUENCIES = ("neutral", "incongruent", "congruent")
MODES = ("vocal", "manual")
OUTCOMES = ("correct", "error", "omission", "premature")

ABSENT, NEUTRAL = -1, -2
INK, WORD = 0, 1
CENTRE, FLANKS = 0, 1
RELEVANT_PART = {"colour": INK, "word": WORD, "flanker": CENTRE}


class Percept(NamedTuple):
    """What each lane of a batch sees, and what it has been told to do."""

    shown: Array
    """(batch, 2) integers: what each part of the stimulus shows."""
    attend: Array
    """(batch,) integers: the part to answer to."""
    manual: Array
    """(batch,) booleans: answer by button, not by voice."""
