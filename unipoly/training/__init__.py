"""Pretraining, finetuning and the paper's evaluation."""
