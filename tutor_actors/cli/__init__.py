"""The `tutor-actors` command."""
