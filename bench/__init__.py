"""Measurements of real servers over loopback sockets. docs/performance.md has the method."""
