"""Edits to other tools' configs. Each is made in the text, so that comments, order and line ends survive."""
