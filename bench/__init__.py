"""Measurements of real servers on loopback. docs/operators/performance.md has the method."""
