import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("The course needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")

from course.cli import main

sys.exit(main())
