"""litmine timed beside its baselines. docs/performance.md gives the method."""
