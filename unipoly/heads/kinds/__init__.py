"""Each kind of head, and the registry that lists them."""
