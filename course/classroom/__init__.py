"""A teacher's steps: read what was handed in, confine it, then grade it or hold a tournament."""
