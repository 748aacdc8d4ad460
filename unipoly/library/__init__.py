"""Model-compiled knowledge that ships with the package."""
