"""What heads read, and its scaling."""
