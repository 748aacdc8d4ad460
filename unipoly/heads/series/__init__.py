"""Many rows of one polymer: which of them a head learns from, their common trend, and each polymer's own curve."""
