"""Checks on what users pass in, and its conversion to plain arrays."""
