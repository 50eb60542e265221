"""One client's conversation: its greeting, its way into a room, and its queries."""
