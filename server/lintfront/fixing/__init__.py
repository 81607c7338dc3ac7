"""The one way to change users' files: the fix loop, its guards, layout and saving."""
