"""The conditions of a measurement as columns: numbers, categories and second molecules."""
