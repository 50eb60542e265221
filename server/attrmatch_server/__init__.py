"""The shell around the game: sockets, live rooms, stores and the command line."""
