"""What heads read of how a polymer is put together from its units."""
