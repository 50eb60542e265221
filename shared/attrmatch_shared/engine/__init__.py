"""The rules of the game, from one card up to a whole race."""
