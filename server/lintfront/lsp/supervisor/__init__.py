"""A small process between the editor and the server, which starts the server again if a parser crashes it."""
