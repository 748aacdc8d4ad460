"""Giving each column a role."""
