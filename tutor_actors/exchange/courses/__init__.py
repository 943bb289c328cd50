"""Course files: a reader for each format, the checks that they share, and the writers."""
