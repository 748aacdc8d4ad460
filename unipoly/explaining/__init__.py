"""Explaining a prediction by what the same model says of the polymer without each of its groups."""
