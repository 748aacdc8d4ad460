"""The unipoly-store command. All printing happens here."""
