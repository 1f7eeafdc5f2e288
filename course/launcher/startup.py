"""Each kernel of the launcher's JupyterLab runs this first, as its PYTHONSTARTUP."""

# It leaves no name behind, and does nothing in a kernel that lacks the course.
if __import__("importlib.util").util.find_spec("course"):
    __import__("course.notebook.missing_libraries").notebook.missing_libraries.install()
    __import__("course.launcher.installing").launcher.installing.hold_back_torch()
