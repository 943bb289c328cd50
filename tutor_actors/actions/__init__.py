"""What can be done. Tools, pages and commands all call these.

An action takes a `Context` and a typed request. It returns a typed result, inside a `Change` if it has events to
commit, or it raises `Refused`. It changes the learner only by events, and has no words for any reader.
"""
