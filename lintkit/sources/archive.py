"""Chart archives, read and written in memory: no member ever becomes a file."""

import gzip
import io
import posixpath
import tarfile
import zlib
from functools import lru_cache
from pathlib import Path

from lintkit import limits
from lintkit.errors import LimitError

_HEAD_BYTES = 16 * limits.MIB


class Budget:
    """What is left of the limits for one chart with all its subcharts."""

    def __init__(self, label: str) -> None:
        self.label, self.bytes, self.files = label, limits.UNPACKED_BYTES, limits.CHART_FILES

    def spend(self, size: int, files: int) -> None:
        self.bytes -= size
        self.files -= files
        if self.bytes < 0:
            raise LimitError(f"{self.label} unpacks to more than {limits.UNPACKED_BYTES // limits.MIB} MiB.")
        if self.files < 0:
            raise LimitError(f"{self.label} holds more than {limits.CHART_FILES:,} files.")


def unpack(data: bytes, budget: Budget) -> tuple[str, dict[str, bytes]]:
    """The archive's top folder, and the files below it. Raises ValueError for what Helm would not load."""
    top, files = "", {}
    try:
        tar = gzip.GzipFile(fileobj=io.BytesIO(data)).read(budget.bytes + 1)
        budget.spend(len(tar), 0)
        with tarfile.open(fileobj=io.BytesIO(tar), mode="r:") as members:
            for member in members:
                budget.spend(0, 1)
                if not member.isdir():
                    top, name = _split_name(member.name)
                    # Like Helm, take a link's own (empty) content and never what it points at.
                    files[name] = tar[member.offset_data : member.offset_data + member.size] if member.isreg() else b""
    except (OSError, EOFError, zlib.error, tarfile.TarError, RecursionError) as error:
        raise ValueError(f"it is not a whole gzipped tar archive ({error})") from None
    return top, files


def may_be_chart(path: Path) -> bool:
    """Told from the first members, where `helm package` puts Chart.yaml. A damaged archive is reported, not skipped."""
    try:
        with path.open("rb") as file:
            head = gzip.GzipFile(fileobj=file).read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return True
    return b"/Chart.yaml\0" in head


def pack(files: dict[str, bytes]) -> bytes:
    parts = []
    for name, data in files.items():
        parts += [_header(name, len(data)), data, bytes(-len(data) % tarfile.BLOCKSIZE)]
    return gzip.compress(b"".join([*parts, bytes(2 * tarfile.BLOCKSIZE)]), compresslevel=0)


@lru_cache(maxsize=4096)  # the renders of a chart share nearly all their files
def _header(name: str, size: int) -> bytes:
    member = tarfile.TarInfo(f"chart/{name}")
    member.size = size
    return member.tobuf(tarfile.GNU_FORMAT, "utf-8")


def _split_name(member: str) -> tuple[str, str]:
    top, _, rest = member.replace("\\", "/").partition("/")
    name = posixpath.normpath(rest)
    if name == "." or name.startswith(("/", "..")):
        raise ValueError(f"its member {member} lies outside the chart's folder")
    return top, name
