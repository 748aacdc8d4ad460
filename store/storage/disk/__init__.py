"""The files of a store: where they lie, how they are shared, flushed and verified."""
