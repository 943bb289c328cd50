"""Tokens, OAuth and sign-in."""
