"""Programs from conda-forge, kept in the user's cache. Only `install` downloads anything."""

import os
import time
from pathlib import Path

from lintkit.errors import LintkitError


def cache_folder() -> Path:
    if chosen := os.environ.get("LINTKIT_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lintkit")


def bin_folder(package: str, version: str) -> Path:
    return _prefix(package, version) / "bin"


def program_folders(package: str, version: str) -> tuple[Path, Path]:
    """conda-forge's packages for Windows may use either."""
    return bin_folder(package, version), _prefix(package, version) / "Library" / "bin"


def install(package: str, version: str) -> Path:
    """Install `package` unless it is there already, and return the folder that holds its programs."""
    prefix = _prefix(package, version)
    finished = prefix / ".installed"
    if not finished.exists():
        try:
            prefix.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = f"Cannot write to the cache in {cache_folder()}: {error.strerror}"
            raise LintkitError(f"{reason}; set LINTKIT_CACHE to another folder.") from None
        _download(f"{package}={version}", prefix)
        finished.touch()
    return bin_folder(package, version)


def _prefix(package: str, version: str) -> Path:
    return cache_folder() / "tools" / f"{package}-{version}"


def _download(spec: str, prefix: Path) -> None:
    import asyncio

    try:
        import rattler
    except ImportError:
        raise LintkitError(f"Installing {spec} needs py-rattler: run `pip install py-rattler` first.") from None

    async def solve_and_install() -> None:
        records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's exceptions share no base class
        raise LintkitError(f"Could not install {spec} from conda-forge: {str(error).strip()}") from error
    finally:
        # The thread that has delivered rattler's result needs the GIL once more, and aborts a Python that is exiting.
        time.sleep(0.5)
