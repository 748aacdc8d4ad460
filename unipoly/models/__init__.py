"""The five encoders and their fusion. They run from plain arrays."""
