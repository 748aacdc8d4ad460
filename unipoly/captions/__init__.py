"""Captions: written offline from facts or by a language model, and always free of measured values."""
