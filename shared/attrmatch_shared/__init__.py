"""The game, the rooms and the protocol. Pure: no I/O, clock or randomness of its own."""
