"""A table's plan, and streaming its rows by it."""
