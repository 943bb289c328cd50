"""Delivery of nudges to learners."""
