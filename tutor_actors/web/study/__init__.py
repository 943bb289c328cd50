"""The screens of practice with no model, which the study page and the app in a chat both show."""
