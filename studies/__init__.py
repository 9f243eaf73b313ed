"""Jobs of many runs: benchmark, reproduce, fit and sweep."""
