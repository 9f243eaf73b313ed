"""People's files in, one table of trials out."""

from bgswitch.analysis.reading.layout import Layout
from bgswitch.analysis.reading.trials import Data, read_trials

__all__ = ["Data", "Layout", "read_trials"]
