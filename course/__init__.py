"""The course around the lessons. This file imports nothing, so that a bare clone can start."""
