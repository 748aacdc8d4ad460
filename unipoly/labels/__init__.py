"""What heads, finetuning and evaluation share: the scale of a label, splits and scores."""
