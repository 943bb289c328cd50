"""Events and snapshots as bytes, and the reading of older formats."""
