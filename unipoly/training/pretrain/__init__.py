"""Self-supervised training: its losses, its loop and its retrieval score."""
