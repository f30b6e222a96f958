"""A small process beside a try's kernel on Linux, which opens for it what it may read.

Landlock can't tell a file from a named pipe, nor allow a folder without all that is below it. So it lets the kernel
read next to nothing, and Linux sends each attempt here first. Whatever gets no descriptor here is left to Landlock.
"""

from __future__ import annotations

import os
import socket
import stat
import struct
from contextlib import ExitStack, suppress
from fcntl import ioctl
from typing import Callable

RECEIVE, ANSWER, GIVE, SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
GO_ON, AS_RESULT, WAKE_AT_ONCE = 1, 2, 1
#: A call's id and number, and the arguments of `open` or `openat`.
CALL = struct.Struct("Q8xi12x3Q24x")
OPEN_ON_X86, WORKING_FOLDER, LONGEST_PATH = 2, -100, 4096


def identity(path: bytes) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


class Reader:
    def __init__(self, listener: int, memory: int, hidden: list[str]) -> None:
        self.listener, self.memory, self.pid = listener, memory, os.getppid()
        # A folder can have more than one path.
        self.hidden = {identity(os.fsencode(path)) for path in hidden}

    def may_read(self, place: int) -> bool:
        """It judges what has been found, since the kernel could change a path or a link in the meantime."""
        path = os.readlink(b"/proc/self/fd/%d" % place)
        if stat.S_IFMT(os.fstat(place).st_mode) not in (stat.S_IFREG, stat.S_IFDIR) or not path.startswith(b"/"):
            return False
        while path and identity(path) not in self.hidden:
            path = path.rpartition(b"/")[0]
        return not path

    def give(self, call: int, folder: int, address: int, flags: int) -> bool:
        with ExitStack() as closing:

            def opened(path: bytes, how: int, base: int | None = None) -> int:
                descriptor = os.open(path, how, dir_fd=base)
                closing.callback(os.close, descriptor)
                return descriptor

            path = os.pread(self.memory, LONGEST_PATH, address).partition(b"\0")[0]
            start = b"cwd" if folder == WORKING_FOLDER else b"fd/%d" % folder
            base = None if path.startswith(b"/") else opened(b"/proc/%d/%s" % (self.pid, start), os.O_PATH)
            place = opened(path, os.O_PATH | flags & (os.O_NOFOLLOW | os.O_DIRECTORY), base)
            if not self.may_read(place):
                return False
            file = opened(b"/proc/self/fd/%d" % place, os.O_RDONLY | flags & os.O_NONBLOCK)
            ioctl(self.listener, GIVE, struct.pack("Q4I", call, AS_RESULT, file, 0, flags & os.O_CLOEXEC))
            return True

    def answer_one(self) -> None:
        call, number, *arguments = CALL.unpack(ioctl(self.listener, RECEIVE, bytes(CALL.size)))
        folder, address, flags = [WORKING_FOLDER, *arguments[:2]] if number == OPEN_ON_X86 else arguments
        # Linux then gives the error itself.
        with suppress(OSError, OverflowError):
            if self.give(call, (folder + 2**31) % 2**32 - 2**31, address, flags):
                return
        ioctl(self.listener, ANSWER, struct.pack("QqiI", call, 0, 0, GO_ON))

    def serve(self) -> None:
        # Quicker, from Linux 6.6.
        with suppress(OSError):
            ioctl(self.listener, SET_FLAGS, WAKE_AT_ONCE)
        while os.getppid() == self.pid:
            # A signal has cut the call short.
            with suppress(FileNotFoundError):
                self.answer_one()


def start(hidden: list[str]) -> Callable[[int], None]:
    """Gives the way to hand it seccomp's listener. It ends with the kernel's process group."""
    memory, (here, there) = os.open("/proc/self/mem", os.O_RDONLY), socket.socketpair()
    if os.fork() == 0:
        try:
            here.close()
            [(_, _, sent)] = there.recvmsg(1, socket.CMSG_LEN(4))[1]
            Reader(struct.unpack("i", sent)[0], memory, hidden).serve()
        finally:
            os._exit(0)
    os.close(memory)
    there.close()

    def hand_over(listener: int) -> None:
        with here:
            here.sendmsg([b"!"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))])
        os.close(listener)

    return hand_over
