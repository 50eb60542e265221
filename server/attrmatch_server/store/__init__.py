"""Where things are kept: one contract, met by SQLite and by Redis."""
