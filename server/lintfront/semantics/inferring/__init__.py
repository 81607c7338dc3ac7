"""What an expression can be, worked out on demand across modules."""
