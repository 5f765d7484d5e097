"""The noise, and the evidence for a support."""
