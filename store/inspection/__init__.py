"""Looking into a store: sql, show, info and check."""
