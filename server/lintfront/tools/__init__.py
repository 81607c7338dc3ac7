"""Other programs and their configs, each behind a small typed interface."""
