"""The spike-and-slab posterior: its priors, its sampling and what is read from it."""
