"""Property models on stored features, with cross-validation and prediction intervals."""
