"""Scenario keys varied over a grid and seeds."""

from bgswitch.studies.sweep.grid import Grid, make_grid
from bgswitch.studies.sweep.runner import sweep

__all__ = ["Grid", "make_grid", "sweep"]
