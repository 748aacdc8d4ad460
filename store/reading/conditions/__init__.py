"""The conditions of a measurement: from text to typed values in stored units."""
