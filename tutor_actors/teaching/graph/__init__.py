"""The prerequisite graph: editing it, its gate, and what hangs on it."""
