"""One race in a room, from its lineup to its end."""
