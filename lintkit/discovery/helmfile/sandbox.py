"""Runs one program so that nothing it reads can make it start another, use the network or change a file.

The kernel holds each such system call until this process has answered it (seccomp user notification, Linux 5.9).
The program is trusted and its input is not. It is free until it first opens its input, so that a version manager's
wrapper can start it. From then on it reads only below the folders that it is given, what it writes stays in memory,
and it can start one helper. If this process fails, all those calls fail.

This file is a program that imports nothing of lintkit. It reads a `Confinement` as JSON from standard input.
"""

import contextlib
import ctypes
import errno
import fcntl
import itertools
import json
import os
import re
import select
import signal
import socket
import struct
import sys
from pathlib import Path
from typing import NamedTuple


class Confinement(NamedTuple):
    command: list[str]
    input: str  # the file or folder through which the program first meets text that is not trusted
    readable: list[str]  # folders, with no link in their paths
    helper: str  # it must be harmless with any arguments
    edits: list[tuple[str, str, str]]  # in a file that matches the first pattern, the second is replaced
    largest_file: int
    log: str  # gets the files that were read and the programs that were refused, as JSON, once the program has run


class _Calls(NamedTuple):
    """The numbers of system calls on one kind of processor."""

    architecture: int
    seccomp: int
    memfd_create: int
    socket: int
    execve: int
    execveat: int
    openat: int
    open: tuple[int, ...]
    changes: tuple[int, ...]  # mkdirat, unlinkat, renameat, renameat2, linkat, symlinkat and fchmodat


_MACHINES = {
    "x86_64": _Calls(0xC000003E, 317, 319, 41, 59, 322, 257, (2,), (258, 263, 264, 316, 265, 266, 268)),
    "aarch64": _Calls(0xC00000B7, 277, 279, 198, 221, 281, 56, (), (34, 35, 38, 276, 37, 36, 53)),
}
_OPENAT2 = 437
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_RECEIVE, _SEND, _ADD_FILE = 0xC0502100, 0xC0182101, 0x40182103
_SET_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES, _SET_FILTER, _NEW_LISTENER = 1, 38, 1, 8
_WORKING_FOLDER = -100
_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBRARY = re.compile(r"/(?:usr/|lib|etc/|nix/store/).*\.so(?:\.[\w.]+)?")


class _Supervisor:
    """Each answer is None to let the call go on, or else its result: a negative one is an error."""

    def __init__(self, confinement: Confinement, calls: _Calls, listener: int) -> None:
        self._confinement, self._calls, self._listener = confinement, calls, listener
        self.has_started = self._has_input = False
        self._written: dict[str, int] = {}
        self.read: list[str] = []
        self.refused: list[str] = []

    def serve(self, channel: socket.socket) -> None:
        """Until the program has ended, and its end of the channel with it."""
        while channel.fileno() not in select.select([self._listener, channel.fileno()], [], [])[0]:
            notice = bytearray(80)
            # A signal withdraws a call, and the program then makes it again.
            with contextlib.suppress(FileNotFoundError):
                fcntl.ioctl(self._listener, _RECEIVE, notice)
                ticket, thread, _, number, _, _, *arguments = struct.unpack("=QIIiIQ6Q", notice)
                try:
                    result = self._answer(ticket, thread, number, arguments)
                except OSError as error:
                    result = -(error.errno or errno.EPERM)
                response = (0, 0, 1) if result is None else (max(result, 0), min(result, 0), 0)
                fcntl.ioctl(self._listener, _SEND, struct.pack("=QqiI", ticket, *response))

    def _answer(self, ticket: int, thread: int, number: int, arguments: list[int]) -> int | None:
        if number == self._calls.execve:
            return self._start(thread, _text(thread, arguments[0]), arguments[2])
        if number in self._calls.changes:
            return 0 if self._has_input else None
        folder, name, flags = arguments[:3] if number == self._calls.openat else (_WORKING_FOLDER, *arguments[:2])
        folder = ctypes.c_int(folder).value
        start = Path(f"/proc/{thread}/cwd" if folder == _WORKING_FOLDER else f"/proc/{thread}/fd/{folder}")
        return self._open(ticket, os.path.realpath(start / _text(thread, name)), flags)

    def _start(self, thread: int, program: str, variables: int) -> int | None:
        if not self.has_started:
            # This shows that the program's memory can be read, on which every other answer rests.
            self.has_started = program == self._confinement.command[0]
            return None if self.has_started else -errno.ENOSYS
        if not self._has_input or (program == self._confinement.helper and not _adds_variables(thread, variables)):
            return None
        self.refused.append(program)
        return -errno.EPERM

    def _open(self, ticket: int, path: str, flags: int) -> int | None:
        self._has_input |= Path(path).is_relative_to(self._confinement.input)
        if not self._has_input or path in (os.devnull, self._confinement.helper):
            return None
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            self._written[path] = self._memory_file()
        if path in self._written:
            return self._hand_over(ticket, f"/proc/self/fd/{self._written[path]}", os.O_RDWR)
        if not self._may_read(Path(path)):
            return None if _LIBRARY.fullmatch(path) else -errno.EACCES  # the helper needs its libraries
        if Path(path).is_dir():
            return self._hand_over(ticket, path, os.O_RDONLY)
        with os.fdopen(self._memory_file(), "wb") as copy:
            copy.write(self._edited(path))
            copy.flush()
            return self._hand_over(ticket, f"/proc/self/fd/{copy.fileno()}", os.O_RDONLY)

    def _may_read(self, path: Path) -> bool:
        """A git folder may hold credentials."""
        inside = (path.relative_to(folder) for folder in self._confinement.readable if path.is_relative_to(folder))
        return any(".git" not in rest.parts for rest in inside)

    def _edited(self, path: str) -> bytes:
        if Path(path).stat().st_size > self._confinement.largest_file or not Path(path).is_file():
            raise OSError(errno.EFBIG, path)
        self.read.append(path)
        text = Path(path).read_bytes().decode("utf-8-sig", "surrogateescape")
        for wanted, pattern, replacement in self._confinement.edits:
            text = re.sub(pattern, replacement, text) if re.search(wanted, text) else text
        return text.encode(errors="surrogateescape")

    def _memory_file(self) -> int:
        """Not every build of Python has os.memfd_create."""
        return _system_call(self._calls.memfd_create, b"file", 0)

    def _hand_over(self, ticket: int, path: str, flags: int) -> int:
        """The program gets what this process has opened, and so the very file that was checked."""
        file = os.open(path, flags)
        try:
            order = bytearray(struct.pack("=QIIII", ticket, 0, file, 0, os.O_CLOEXEC))
            return int(fcntl.ioctl(self._listener, _ADD_FILE, order))
        finally:
            os.close(file)


def _system_call(*arguments: int | bytes) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (result := _LIBC.syscall(*words)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def _memory(thread: int, address: int, size: int) -> bytes:
    with Path(f"/proc/{thread}/mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def _text(thread: int, address: int) -> str:
    data = b""
    while b"\0" not in data:
        data += _memory(thread, address + len(data), 4096) or b"\0"
    return os.fsdecode(data.partition(b"\0")[0])


def _adds_variables(thread: int, address: int) -> bool:
    """A variable such as LD_PRELOAD would make any helper do harm."""
    pointers = (int.from_bytes(_memory(thread, at, 8), sys.byteorder) for at in itertools.count(address, 8))
    given = {_text(thread, pointer) for pointer in itertools.takewhile(bool, pointers)}
    inherited = os.fsdecode(Path(f"/proc/{thread}/environ").read_bytes()).split("\0")
    return any(not variable.startswith("PWD=") for variable in given.difference(inherited))


def _filter(calls: _Calls) -> bytes:
    actions = dict.fromkeys((calls.execve, calls.openat, *calls.open, *calls.changes), _ASK)
    actions |= {calls.socket: _FAIL | errno.EPERM, calls.execveat: _FAIL | errno.ENOSYS, _OPENAT2: _FAIL | errno.ENOSYS}
    steps = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, calls.architecture), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)]
    steps.append((_LOAD, 0, 0, 0))
    for number, action in actions.items():
        steps += [(_JUMP_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, action)]
    return b"".join(struct.pack("=HBBI", *step) for step in (*steps, (_RETURN, 0, 0, _ALLOW)))


def _become(command: list[str], calls: _Calls, channel: socket.socket) -> None:
    """In the child: put it under the filter, hand the listener to the parent, and start the program."""
    for option, value in ((_SET_DEATH_SIGNAL, signal.SIGKILL), (_SET_NO_NEW_PRIVILEGES, 1)):
        _LIBC.prctl(*map(ctypes.c_long, (option, value, 0, 0, 0)))
    steps = _filter(calls)
    buffer = ctypes.create_string_buffer(steps)
    program = struct.pack("HP", len(steps) // 8, ctypes.addressof(buffer))
    try:
        listener = _system_call(calls.seccomp, _SET_FILTER, _NEW_LISTENER, program)
    except OSError as error:
        sys.exit(f"this system refuses to set it up ({error.strerror})")
    socket.send_fds(channel, [b"."], [listener])
    channel.set_inheritable(True)
    try:
        os.execv(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]} cannot be started in it ({error.strerror})")


def main() -> int:
    """No log is written unless the program has been started under the filter."""
    confinement, system = Confinement(*json.load(sys.stdin)), os.uname()
    calls = _MACHINES.get(system.machine)
    if calls is None or tuple(map(int, re.findall(r"\d+", system.release)[:2])) < (5, 9):
        sys.exit(f"this is Linux {system.release} on {system.machine}")
    ours, theirs = socket.socketpair()
    if not (child := os.fork()):
        _become(confinement.command, calls, theirs)
    theirs.close()
    for listener in socket.recv_fds(ours, 1, 1)[1]:
        supervisor = _Supervisor(confinement, calls, listener)
        supervisor.serve(ours)
        if supervisor.has_started:
            Path(confinement.log).write_text(json.dumps([supervisor.read, supervisor.refused]), encoding="utf-8")
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGKILL:  # at a limit, which the caller tells by the signal
        os.kill(os.getpid(), signal.SIGKILL)
    return status


if __name__ == "__main__":
    sys.exit(main())
