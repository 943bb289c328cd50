"""When a concept is due, and what comes next."""
