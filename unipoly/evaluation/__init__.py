"""The paper's tables and figures, computed on the user's polymers."""
