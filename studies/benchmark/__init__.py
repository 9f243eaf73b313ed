"""The selector benchmark. docs/benchmark.md gives its method."""

from bgswitch.studies.benchmark.runner import Benchmark, benchmark

__all__ = ["Benchmark", "benchmark"]
