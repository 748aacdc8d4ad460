"""``explain``: the groups behind a prediction, as a table and as a picture."""
