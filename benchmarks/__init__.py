"""Speed and strength, measured beside a peer in one run. See docs/performance.md."""
