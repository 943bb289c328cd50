"""The guided tools, with which the server marks. They call a course a topic, and a concept an element."""
