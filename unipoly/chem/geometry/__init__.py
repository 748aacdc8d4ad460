"""The parts of conformer generation: fragments, their assembly, relaxation and checks."""
