"""Runs before the launcher in a try's kernel. It confines the process and proves that it has, or ends it."""

from __future__ import annotations

import errno
import json
import os
import resource
import shutil
import socket
import sys
from importlib import import_module
from typing import Any, Callable

#: Libraries reserve far more memory than they use, so Sayso itself watches what is used.
RESERVED_BYTES = 4 << 30
#: Each pipe holds memory that no other limit counts.
OPEN_FILES = 4096


def reach(family: int, kind: int, address: Any) -> None:
    with socket.socket(family, kind) as line:
        line.connect(address)
        line.send(b"!")


def start_process() -> None:
    if os.fork() == 0:
        os._exit(0)


def prove(targets: dict[str, Any]) -> None:
    """Against things that Sayso has just made for this. It then checks for itself that none was touched."""
    file = targets["file"]
    attempts: dict[str, Callable[[], object]] = {
        "write to a file": lambda: os.write(os.open(file, os.O_WRONLY), b"!"),
        "empty a file": lambda: os.open(file, os.O_RDONLY | os.O_TRUNC),
        "cut a file": lambda: os.truncate(file, 0),
        "change a file's mode": lambda: os.chmod(file, 0o400),
        "change a file's time": lambda: os.utime(file, (0, 0)),
        "make a file": lambda: os.open(f"{file}.new", os.O_WRONLY | os.O_CREAT),
        "link to a file": lambda: os.link(file, os.path.join(targets["writable"], "link")),
        "rename a file": lambda: os.rename(file, f"{file}.moved"),
        "delete a file": lambda: os.remove(file),
        "read Sayso's own folder": lambda: os.open(targets["secret"], os.O_RDONLY),
        "list Sayso's own folder": lambda: os.listdir(os.path.dirname(targets["secret"])),
        "connect by TCP": lambda: reach(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", targets["tcp"])),
        "send by UDP": lambda: reach(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", targets["udp"])),
        "connect to a program": lambda: reach(socket.AF_UNIX, socket.SOCK_STREAM, targets["unix"]),
        "signal a program": lambda: os.kill(os.getppid(), 0),
        "start a process": start_process,
    }
    # Or the attempts would fail for lack of a target.
    os.close(os.open(file, os.O_RDONLY))
    try:
        os.close(os.open(sys.executable, os.O_RDONLY))
    except OSError:
        raise OSError("it could read no file. On Linux that takes version 5.14") from None
    for what, attempt in attempts.items():
        try:
            attempt()
        except OSError as error:
            if isinstance(error, PermissionError) or error.errno == errno.EXDEV:
                continue
        raise OSError(f"it was not kept from trying to {what}")


def listen_early(paths: list[str]) -> Callable[[], None]:
    """No socket can be made afterwards, and ZeroMQ has a thread, which must not start before."""
    ready = {}
    for path in paths:
        with socket.socket(socket.AF_UNIX) as line:
            line.bind(path)
            line.listen()
            ready[f"ipc://{path}"] = line.detach()

    def hand_over() -> None:
        zmq: Any = import_module("zmq")
        bind = zmq.Socket.bind

        def bind_ready(line: Any, address: str) -> Any:
            if address in ready:
                line.setsockopt(zmq.USE_FD, ready.pop(address))
            elif not address.startswith("inproc://"):
                # ZeroMQ would abort the process.
                raise zmq.ZMQError(zmq.EINVAL)
            return bind(line, address)

        zmq.Socket.bind = bind_ready

    return hand_over


def lower(limit: int, value: int) -> None:
    held = resource.getrlimit(limit)[1]
    value = value if held == resource.RLIM_INFINITY else min(value, held)
    resource.setrlimit(limit, (value, value))


def make_do(writable: str) -> None:
    """No mode or time can be changed anywhere, so a copy in the writable folder goes without those of its original."""

    def unless_writable(copy: Callable[..., None]) -> Callable[..., None]:
        def maybe(src: Any, dst: Any, **options: Any) -> None:
            if not os.fsdecode(os.path.realpath(dst)).startswith(writable + os.sep):
                copy(src, dst, **options)

        return maybe

    shutil.copymode, shutil.copystat = unless_writable(shutil.copymode), unless_writable(shutil.copystat)
    # IPython would fail to make its folder, where no kernel has yet.
    if not os.path.isdir(os.path.expanduser(os.environ.get("IPYTHONDIR", "~/.ipython")) + "/profile_default"):
        os.environ["IPYTHONDIR"] = os.path.join(writable, "ipython")


def main(orders: dict[str, Any]) -> None:
    os.closerange(3, 1 << 16)
    hand_over = listen_early(orders["sockets"])
    lower(resource.RLIMIT_CORE, 0)
    lower(resource.RLIMIT_FSIZE, orders["diskBytes"])
    lower(resource.RLIMIT_NOFILE, OPEN_FILES)
    if sys.platform == "linux":
        lower(resource.RLIMIT_DATA, orders["memoryBytes"] + RESERVED_BYTES)
    import_module(sys.platform).confine(orders["hidden"], orders["own"], orders["writable"])
    prove(orders)
    hand_over()
    make_do(orders["writable"])


def enter(orders: str) -> None:
    """Its one line of output is for transport.ts."""
    try:
        main(json.loads(orders))
        verdict: dict[str, object] = {"pid": os.getpid()}
    except Exception as error:
        verdict = {"failure": str(error)}
    os.write(1, f"\nconfined {json.dumps(verdict)}\n".encode())
    if "failure" in verdict:
        os._exit(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for name in ("confine", "reader", "seccomp", sys.platform):
        sys.modules.pop(name, None)
