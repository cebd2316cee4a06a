"""Sets up a checkout with nothing but Python, then runs one task in it.

python3 scripts/dev.py demo    compare the two example charts
python3 scripts/dev.py test    install what the tests need, and run them; further arguments go to pytest
python3 scripts/dev.py setup   install the test and lint tools into .venv
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> int:
    return subprocess.run([str(BIN / program), *arguments], cwd=ROOT, check=False).returncode


def install(extras: str) -> None:
    """Skipped while pyproject.toml is as it was at the last install."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    stamps = [VENV / f"installed-{extra}-{digest}" for extra in extras.split(",")]
    if all(stamp.exists() for stamp in stamps):
        return
    print(f"Installing lintkit[{extras}] into {VENV.name} ...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if run("python", "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]"):
        sys.exit("pip could not install lintkit.")
    # pip compiles what it copies, but an editable install is not copied.
    run("python", "-m", "compileall", "-q", "lintkit")
    for stamp in stamps:
        stamp.touch()


def demo() -> int:
    install("helm")
    subprocess.run([str(BIN / "lintkit"), "install-helm"], stdout=subprocess.DEVNULL, check=False)
    # The examples are broken on purpose, so their findings are no failure of this command.
    return run("lintkit", "diff", "examples/shop-1.4.0", "examples/shop-1.5.0", "--fail-on", "never")


def main(arguments: list[str]) -> int:
    if not (3, 10) <= sys.version_info < (3, 15):
        sys.exit("lintkit needs Python 3.10 to 3.14.")
    task = arguments[0] if arguments else ""
    if task == "demo":
        return demo()
    if task == "test":
        install("test")
        if run("python", "-m", "conformance.tools"):
            return 2
        return run("python", "-m", "pytest", "--quiet", "--numprocesses", "auto", *arguments[1:])
    if task == "setup":
        install("test,lint")
        return 0
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
