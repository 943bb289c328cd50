"""The pages of classes: joining one, and running one."""
