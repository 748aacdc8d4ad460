"""The SQL views, and the commands that read through them."""
