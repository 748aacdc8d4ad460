"""Predicting with the help of other measured properties."""
