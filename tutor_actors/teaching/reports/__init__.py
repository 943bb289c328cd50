"""Read-only views of a learner, as typed values for any face to show."""
