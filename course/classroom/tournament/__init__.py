"""A tournament for a whole class's engines."""
