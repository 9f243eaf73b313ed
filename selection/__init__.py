"""Selectors: saliences in, gates out."""

from bgswitch.common.parameters import chosen, published
from bgswitch.selection.conformance import check_selector
from bgswitch.selection.experiments import Trace, reaction_times, simulate
from bgswitch.selection.registry import find_selector, make_selector, selector_names
from bgswitch.selection.selector import Selector, start
from bgswitch.selection.switch import Switch

__all__ = [
    "Selector",
    "Switch",
    "Trace",
    "check_selector",
    "chosen",
    "find_selector",
    "make_selector",
    "published",
    "reaction_times",
    "selector_names",
    "simulate",
    "start",
]
