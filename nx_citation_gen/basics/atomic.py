"""Write files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeAlias

from ..errors import ParameterError

PathLike: TypeAlias = str | os.PathLike[str]


def check_writable(path: PathLike) -> Path:
    """The real path, once it is clear that a file can go there."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ParameterError(f"cannot write {path}: it exists and is not a regular file")
    if not target.parent.is_dir():
        raise ParameterError(f"cannot write {path}: the folder {target.parent} does not exist")
    if not os.access(target.parent, os.W_OK):
        raise ParameterError(f"cannot write {path}: the folder {target.parent} is read-only")
    return target


@contextmanager
def replacing(*paths: PathLike) -> Iterator[list[Path]]:
    """Yield a draft for each path, of the same name. They replace the paths once the block succeeds."""
    targets = [check_writable(path) for path in paths]
    with ExitStack() as stack:
        folders = [stack.enter_context(_folder_beside(target)) for target in targets]
        drafts = [Path(folder, Path(path).name) for folder, path in zip(folders, paths, strict=True)]
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)


@contextmanager
def _folder_beside(target: Path) -> Iterator[Path]:
    """On Windows, `tempfile` retries for hours in a folder that is denied, and lets only the owner read its files."""
    folder = target.with_name(f".draft-{os.urandom(6).hex()}")
    try:
        folder.mkdir(0o777 if os.name == "nt" else 0o700)
    except OSError as error:
        raise ParameterError(f"cannot write {target}: {error.strerror}") from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
