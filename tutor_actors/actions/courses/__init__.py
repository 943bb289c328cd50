"""Installing a course from a file, and editing it."""
