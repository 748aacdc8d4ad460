"""End-to-end training and the paper's evaluation, on a store's measurements."""
