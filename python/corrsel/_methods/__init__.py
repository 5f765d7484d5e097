"""The mathematics of each method, on prepared data."""
