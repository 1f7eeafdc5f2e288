"""The exact value of a position, and a player that asks for it. No learner may come here."""
