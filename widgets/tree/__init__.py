"""Search trees: which nodes to show, where to put them, and what to say at each step."""
