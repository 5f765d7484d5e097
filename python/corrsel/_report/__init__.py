"""The result of a fit, and the tables made from it."""
