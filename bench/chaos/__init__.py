"""Races played while faults are injected, then checked against the store."""
