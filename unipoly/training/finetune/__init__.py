"""Training the whole model on labels, and predicting with the result."""
