"""`status`: what is left to migrate, and the entries that no longer hide anything."""
