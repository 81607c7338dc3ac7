"""Python source: parsing, scopes, imports, and what a name refers to."""
