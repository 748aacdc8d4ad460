"""Turning featurised polymers into vectors with a saved model."""
