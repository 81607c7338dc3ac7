"""One small reader for each place where CI's commands are written. They read; nothing is run."""
