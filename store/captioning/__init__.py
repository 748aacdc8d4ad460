"""Replacing stored captions."""
