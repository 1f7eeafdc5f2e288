"""Reading what a class handed in: the files, whose they are, and the code in them."""
