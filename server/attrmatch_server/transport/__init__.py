"""HTTP and websockets on one listening socket, and who may use them."""
