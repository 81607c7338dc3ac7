"""Lists of patterns in config files, edited in place so that comments, order and line ends survive."""
