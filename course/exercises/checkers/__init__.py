"""One module for each exercise, under its name. `Exercise` says what each defines."""
