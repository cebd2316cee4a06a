"""Moves this process into a network namespace that has only loopback.

Whatever a case registers there (a webhook, an APIService) can reach nothing, and two runs never share a port.
"""

import fcntl
import os
import shutil
import signal
import socket
import struct
import sys
from collections.abc import Iterable

from conformance import tools
from lintkit.errors import LintkitError

_INSIDE = "LINTKIT_CONFORMANCE_INSIDE"
_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1  # from linux/sockios.h and linux/if.h


def enter(versions: Iterable[str], clients: Iterable[str]) -> None:
    """Install these servers and clients, then start this command again inside the namespace.

    Call it first: it returns only in the new process, where nothing can be downloaded.
    """
    for version in versions:
        tools.server_folder(version)
    for name in clients:
        tools.client(name)
    tools.etcd()
    if os.environ.get(_INSIDE):
        require_loopback_only()
        _flags("lo", _SET_FLAGS, _flags("lo") | _UP)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
        return
    if not (unshare := shutil.which("unshare")):
        raise LintkitError("The conformance suite needs Linux and the `unshare` program of util-linux.")
    as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    sys.stdout.flush()
    os.execve(unshare, [unshare, *as_root, "--net", sys.executable, *sys.orig_argv[1:]], {**env, _INSIDE: "1"})


def require_loopback_only() -> None:
    if others := [name for _, name in socket.if_nameindex() if name != "lo" and _flags(name) & _UP]:
        raise LintkitError(f"A test server may run only where loopback is the sole interface; found {others[0]}.")


def _flags(interface: str, request: int = _GET_FLAGS, flags: int = 0) -> int:
    with socket.socket() as handle:
        answer = fcntl.ioctl(handle, request, struct.pack("16sH22x", interface.encode(), flags))
    return int(struct.unpack_from("H", answer, 16)[0])
