"""Delivery of messages to learners."""
