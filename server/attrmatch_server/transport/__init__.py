"""The one port: HTTP, websockets, and who may use them."""
