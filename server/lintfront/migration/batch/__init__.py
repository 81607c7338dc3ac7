"""`migrate`: planning and rewriting a batch of files or rules."""
