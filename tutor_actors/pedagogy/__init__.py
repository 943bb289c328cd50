"""Teaching decisions: pure functions of a learner's state and the time."""
