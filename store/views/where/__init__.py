"""``--where``: an SQL condition whose names mean the same in every command, and whose values may have units."""
