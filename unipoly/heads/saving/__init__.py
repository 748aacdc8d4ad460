"""Fitted heads as files that hold no code."""
