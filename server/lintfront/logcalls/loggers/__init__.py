"""Working out which logger, if any, a call goes to."""
