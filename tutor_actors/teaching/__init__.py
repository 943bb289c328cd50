"""The rules of teaching. Everything here is a pure function of a learner's state, the time and the `Rules`."""
