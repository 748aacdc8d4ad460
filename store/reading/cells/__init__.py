"""What the text of one cell means: numbers, units and conditions."""
