"""A file's bytes, within limits, and errors that name the file."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from ..basics import memory
from ..errors import ParameterError
from .names import compression

MOST_NESTING = 100
ALWAYS_DECLARED = 4 * 10**6
MOST_EXPANSION = 200  # beyond ALWAYS_READ; tables of sparse features reach about 100
ALWAYS_READ = 2**25
MEMORY_PER_BYTE = 8  # text takes several times its size while it is split


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Readers raise the cause alone, and this adds the file."""
    try:
        yield
    except (ParameterError, pa.ArrowException, OSError, UnicodeError, MemoryError) as error:
        cause = " ".join(str(error).split())[:400] or "it does not fit in memory"
        raise ParameterError(f"cannot read {path}: {cause}") from None


def unpacked(path: Path) -> bytes:
    size = path.stat().st_size
    if not compression(path):
        check_size(size)
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    parts: list[bytes] = []
    with pa.input_stream(path, compression(path)) as stream:
        while part := stream.read(ALWAYS_READ // 4):
            parts.append(part)
            check_size(sum(map(len, parts)), packed=size)
    return b"".join(parts).removeprefix(codecs.BOM_UTF8)


def check_size(size: int, packed: int | None = None, per_byte: float = MEMORY_PER_BYTE) -> None:
    if size <= ALWAYS_READ:
        return
    if packed is not None and size > MOST_EXPANSION * packed:
        raise ParameterError(f"it unpacks to over {MOST_EXPANSION} times its size, which is the limit; unpack it first")
    if size * per_byte > (free := memory.available()):
        raise ParameterError(
            f"it needs at least {size * per_byte / 2**30:,.1f} GiB of memory, and {free / 2**30:,.1f} GiB is free"
        )


def check_node_count(count: int, size: int) -> None:
    """A few bytes can declare any number of nodes."""
    if count > (most := max(ALWAYS_DECLARED, size)):
        raise ParameterError(f"it declares {count:,} nodes, and for a file of {size:,} bytes the limit is {most:,}")
    check_size(8 * count)


def with_plain_line_ends(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def line_at(data: bytes, offset: int, first_line: int = 1) -> str:
    return "line " + str(first_line + data.count(b"\n", 0, offset))
