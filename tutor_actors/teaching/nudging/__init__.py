"""Which nudges to send, and when. Sending them is the job of `tutor_actors.nudges`."""
