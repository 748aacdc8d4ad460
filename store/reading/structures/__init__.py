"""What a row says of its polymer: notations and compositions."""
