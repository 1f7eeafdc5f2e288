"""On macOS, the system's Seatbelt guards everything."""

import ctypes
import json
from collections.abc import Iterable
from pathlib import Path

SYSTEM = "/System/Library /usr/lib /usr/share/zoneinfo /opt/homebrew/Cellar /usr/local/Cellar"
PROFILE = """(version 1) (deny default)
(allow sysctl-read file-read-metadata) (allow signal process-info* (target self))
(allow file-read* file-map-executable (literal "/dev/urandom") {readable})
(allow file-read* file-write* (literal "/dev/null") {folder})"""


def confine(readable: Iterable[Path], folder: Path) -> None:
    paths = " ".join(map(_beneath, [*readable, *map(Path, SYSTEM.split())]))
    profile = PROFILE.format(readable=paths, folder=_beneath(folder)).encode()
    error = ctypes.c_char_p()
    if ctypes.CDLL(None).sandbox_init(profile, ctypes.c_uint64(0), ctypes.byref(error)):
        raise OSError(f"Seatbelt refused: {error.value!r}")


def _beneath(path: Path) -> str:
    return f"(subpath {json.dumps(str(path.resolve()), ensure_ascii=False)})"
