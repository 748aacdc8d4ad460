"""Computing, storing and fetching one model's vectors."""
