"""Building the edits that repair a logging call."""
