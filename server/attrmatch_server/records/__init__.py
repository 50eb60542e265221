"""What is kept in the store. Each kind of record owns its keys, erasure, expiry and export."""
