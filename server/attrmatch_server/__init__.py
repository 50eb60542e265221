"""The shell around the game: sockets, live rooms, stores and the command line."""

__version__ = "1.0.0"
