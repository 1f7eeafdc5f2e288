"""What every live view shares: Python describes a screen, and one small script shows it."""
