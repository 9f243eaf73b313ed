"""The selector benchmark, and its tuning for one scenario. docs/benchmark.md gives the method."""

from bgswitch.studies.benchmark.one_scenario import Tuned, tune
from bgswitch.studies.benchmark.runner import Benchmark, benchmark

__all__ = ["Benchmark", "Tuned", "benchmark", "tune"]
