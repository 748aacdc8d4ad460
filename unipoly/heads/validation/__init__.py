"""Cross-validation of a head beside a baseline."""
