"""The ways to draw one substance (charges, salts, resonance, N-H tautomers), and the one that stands for them all."""
