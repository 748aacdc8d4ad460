"""Settling each property's unit, and reading its cells."""
