"""The terminal program: a thin layer over the rest of the package."""
