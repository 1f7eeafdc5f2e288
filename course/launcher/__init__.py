"""From a bare clone to an open lesson, with the standard library alone."""
