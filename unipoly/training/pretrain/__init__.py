"""Pretraining: its examples, its losses, its loop and its retrieval score."""
