import os
import subprocess
import sys

from course.syllabus import CLONE

COMMAND = [sys.executable, "-m", "tictactoe"]
ENV = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {
    "PYTHONPATH": str(CLONE)
}


def run(line, typed="", status=0, cwd=None, flags=(), **env):
    """Run the console as a real process. Returns its standard output and standard error."""
    command = [
        sys.executable,
        *flags,
        *COMMAND[1:],
        *(line.split() if isinstance(line, str) else line),
    ]
    data = typed if isinstance(typed, bytes) else typed.encode()
    done = subprocess.run(
        command, input=data, capture_output=True, env=ENV | env, cwd=cwd, timeout=300
    )
    out, err = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status and "Traceback" not in err, err
    return out, err
