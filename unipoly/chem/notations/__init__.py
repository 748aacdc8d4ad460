"""The ways in which people write a polymer. Each reads a text into a ``Statement``."""
