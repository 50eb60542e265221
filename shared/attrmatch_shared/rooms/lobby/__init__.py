"""Who is in a room and how it is set up."""
