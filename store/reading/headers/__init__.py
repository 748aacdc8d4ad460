"""What the text of one header means."""
