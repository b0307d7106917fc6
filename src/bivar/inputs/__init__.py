"""Files, text, sequences and frames to Pairs."""
