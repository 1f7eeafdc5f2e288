"""Keeping a student's code to Python, the installed packages and a scratch folder."""
