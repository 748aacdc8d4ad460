"""Property heads on a store: training data, saved heads and predictions."""
