"""Finding the table in a sheet."""
