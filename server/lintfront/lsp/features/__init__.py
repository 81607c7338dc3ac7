"""The handlers, one module per feature. Each takes the session and the parameters of its message."""
