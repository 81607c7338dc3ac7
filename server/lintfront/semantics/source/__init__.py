"""One file's text: parsing, typed nodes, searches and scopes."""
