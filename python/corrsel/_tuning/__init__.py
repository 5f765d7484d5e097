"""The choice among the models that a method proposes."""
