"""What a lesson needs behind the scenes: saved progress, HTML, and fitting it to its place."""
