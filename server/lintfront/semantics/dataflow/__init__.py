"""What can happen to a value between its assignment and its use."""
