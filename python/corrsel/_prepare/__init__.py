"""Rows and columns made ready for any method, and the way back to raw units."""
