"""One module for each command. Each defines a Click command under its own name."""
