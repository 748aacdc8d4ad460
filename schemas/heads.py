"""The files in a saved head's folder, and the splits that a head is scored on."""

CARD_FILE, ARRAYS_FILE, HELD_OUT_FILE = "card.json", "head.npz", "held_out.parquet"


SPLITS = ("random", "cluster", "components")
