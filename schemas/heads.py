"""The files in a saved head's folder."""

CARD_FILE, ARRAYS_FILE, HELD_OUT_FILE = "card.json", "head.npz", "held_out.parquet"
