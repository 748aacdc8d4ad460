"""What a store holds: table schemas, the property registry and the format version."""
