"""What travels over the websocket, filed by direction."""
