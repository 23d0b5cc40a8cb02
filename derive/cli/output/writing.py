"""Output files: whole or not at all, and never over the input."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

PathName = str | os.PathLike[str]


def check_output(path: PathName, source: PathName | None = None) -> Path:
    """The file that `path` leads to, if it may be written. `source` is the input: a file, "-" or None."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise ValueError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {path}: its folder does not exist")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: permission denied")
    if source is not None and target.is_file():
        with suppress(OSError):  # standard input need not be a file
            read = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
            if os.path.samestat(read, target.stat()):
                raise ValueError(f"cannot write {path}: it is the input file, so choose another name")
    return target


def write_file(path: PathName, content: str | bytes, source: PathName | None = None) -> None:
    """Write text (as UTF-8) or bytes beside the target, then move it into place."""
    data = content.encode() if isinstance(content, str) else content
    if Path(path).is_char_device() or Path(path).is_fifo():  # such as /dev/stdout, which must not be replaced
        Path(path).write_bytes(data)
        return
    target = check_output(path, source)
    with TemporaryDirectory(dir=target.parent, prefix=".eigenshift-") as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
