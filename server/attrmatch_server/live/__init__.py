"""Rooms and sessions while people are connected."""
