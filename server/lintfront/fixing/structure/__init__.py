"""What the guards know of a file and of the project around it, as plain data."""
