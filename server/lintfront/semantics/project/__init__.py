"""The files of a project, and where an import leads."""
