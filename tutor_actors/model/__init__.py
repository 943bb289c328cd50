"""Courses, what is known of a learner, and the events that change it."""
