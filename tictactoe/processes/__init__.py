"""The one way to run code in another process. A browser has none, so it is imported late."""
