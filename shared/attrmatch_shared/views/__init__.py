"""What clients are sent of a room."""
