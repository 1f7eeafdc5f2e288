"""Finding the faulty line of a wrong answer, by trying small edits of a copy of it."""
