"""Fitting models of control, and selectors, to reaction times."""
