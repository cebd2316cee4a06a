"""A manifest file or stream, read in blocks, so that a huge one is never in memory whole."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from lintkit import limits
from lintkit.errors import LimitError, LintkitError

_BLOCK = 8 * limits.MIB


class File(NamedTuple):
    """`spooled` holds, gzipped, what can be read only once: standard input, or a pipe."""

    path: Path
    label: str
    walked: bool
    spooled: bytes | None = None

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.spooled is None else len(self.spooled)

    def blocks(self) -> Iterator[str]:
        """Whole documents. A byte that does not decode comes out as half a surrogate pair."""
        if self.size > limits.STREAM_BYTES:
            raise _too_large(self.label)
        with self._text() as stream:
            yield from [stream.read()] if self._is_small else self._cut(stream)

    def whole(self) -> str:
        if self.size > limits.STREAM_BYTES:
            raise _too_large(self.label)
        with self._text() as stream:
            return stream.read()

    def head(self) -> str:
        """Enough to tell what kind of file it is, however large."""
        with self._text() as stream:
            return stream.read(-1 if self._is_small else _BLOCK)

    @property
    def _is_small(self) -> bool:
        """Then it is read to its end, which is several times quicker than to ask for a block."""
        return self.spooled is None and self.size <= _BLOCK

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        try:
            with self._open() as raw:
                encoding = json.detect_encoding(raw.read(4))
                raw.seek(0)
                yield io.TextIOWrapper(raw, encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace")
        except OSError as error:
            raise LintkitError(f"Cannot read {self.label}: {error.strerror}.") from None

    def _open(self) -> IO[bytes]:
        if self.spooled is not None:
            import gzip

            return cast(IO[bytes], gzip.GzipFile(fileobj=io.BytesIO(self.spooled)))
        return self.path.open("rb", buffering=0)

    def _cut(self, stream: IO[str]) -> Iterator[str]:
        text = stream.read(_BLOCK)
        while more := stream.read(_BLOCK):
            if end := text.rfind("\n---") + 1:
                yield text[:end]
            elif len(text) > limits.FILE_BYTES:
                raise LimitError(f"{self.label} has a document of more than {limits.FILE_BYTES // limits.MIB} MiB.")
            text = text[end:] + more
        yield text


def spool(path: Path) -> File:
    """`-` is standard input."""
    import gzip

    label, packed, size = "<stdin>" if str(path) == "-" else str(path), io.BytesIO(), 0
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1) as spooled:
        stream = path.open("rb") if str(path) != "-" else sys.stdin.buffer if sys.stdin else io.BytesIO()
        while data := stream.read(limits.MIB):
            size += spooled.write(data)
            if size > limits.STREAM_BYTES:
                raise _too_large(label)
    return File(path, label, False, packed.getvalue())


def _too_large(label: str) -> LimitError:
    return LimitError(f"{label} is larger than {limits.STREAM_BYTES // limits.MIB} MiB.")
