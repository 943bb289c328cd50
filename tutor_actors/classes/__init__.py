"""Running a class: who is in it, what they are given, and what their teacher reads."""
