"""Small tools that know nothing of polymers."""
