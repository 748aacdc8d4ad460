"""Ranking stored polymers by structure, name or text."""
