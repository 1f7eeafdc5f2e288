"""The board that you play on."""
