"""What a model knows of polymers before it sees any of the user's data."""
