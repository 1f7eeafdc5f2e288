"""The `tictactoe` command: run what was asked for, and end without a traceback."""

from __future__ import annotations

import os
import sys

from tictactoe.console import terminal
from tictactoe.console.arguments import parse


def main() -> int:
    terminal.prepare()
    try:
        status = _run()
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _run() -> int:
    try:
        options = parse(sys.argv[1:])
        return options.run(options) or 0
    except EOFError:
        print("\nGoodbye.")
        return 0
    except KeyboardInterrupt:
        print("\nGoodbye.")
        return 130
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except BrokenPipeError:
        raise
    except (ValueError, ImportError, OSError) as error:
        print(f"tictactoe: {terminal.harmless(error)}", file=sys.stderr)
        return 2
