"""What a node keeps up beside its rooms: the clock, its heartbeat, and the store's health."""
