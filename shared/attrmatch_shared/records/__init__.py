"""Finished races: what is kept of them, and what can be read from that."""
