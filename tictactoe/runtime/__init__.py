"""What surrounds a call: a notebook, a browser, a guard against endless code, and the disk."""
