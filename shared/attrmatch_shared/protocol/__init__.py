"""What travels over the websocket, sorted by direction."""
