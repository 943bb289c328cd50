"""The pages that a learner sees in a browser."""
