"""The rooms that are loaded on this node, each run by one actor."""
