"""The study loop. `choosing.next_up` says what comes next, and `answering.answer` gives a mark and what follows."""
