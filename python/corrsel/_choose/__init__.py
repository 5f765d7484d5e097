"""The choice among what a method proposes."""
