"""A property along a composition or a condition, with the curve that its head predicts."""
