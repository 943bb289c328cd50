"""Files that go in and out: course files, exports and imports, and the audit of what is stored."""
