"""The ways in which an edit can break working code. Each guard compares two texts of one file, and says why not."""
