"""What answers show of what the learner knows."""
