"""What every command looks up: one polymer, a wide row for each, and the views with their fresh predictions."""
