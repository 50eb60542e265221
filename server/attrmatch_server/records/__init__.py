"""What is kept, and under which keys. Written once, on top of the store contract."""
