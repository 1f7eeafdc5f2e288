"""The lessons in their other forms: saved with outputs, as pages to read, and in a browser."""
