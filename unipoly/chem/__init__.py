"""Repeat units as molecules: identity, graphs, conformers, fingerprints and descriptors."""
