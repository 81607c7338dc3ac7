"""`resolve` and `audit`: replaying a migration on other revisions."""
