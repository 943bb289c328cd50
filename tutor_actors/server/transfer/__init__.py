"""Getting learners out of a database, and into one."""
