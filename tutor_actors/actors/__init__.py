"""What serves the supervisor and its actors: the library of courses, packing, history and stored figures."""
