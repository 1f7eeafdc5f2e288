"""The exercises themselves: for each, its checker, its named bugs and its hints."""
