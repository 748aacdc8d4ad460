"""Writing tables, vectors and conformers to files."""
