"""File formats. Each module turns one kind of file into sheets of text cells; ``registry`` picks the module."""
