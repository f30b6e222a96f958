"""The system calls that a try may make on Linux. Any other fails, so one that is new to Linux does too."""

from __future__ import annotations

import errno
import os
import struct

#: Each with its number on x86-64 and on Arm. Those that take a path are Landlock's to judge.
CALLS = """
accept4:288:242 accept:43:202 access:21: alarm:37: arch_prctl:158: brk:12:214 chdir:80:49 clock_getres:229:114
clock_gettime:228:113 clock_nanosleep:230:115 clone:56:220 close:3:57 close_range:436:436 copy_file_range:326:285
creat:85: dup2:33: dup3:292:24 dup:32:23 epoll_create1:291:20 epoll_create:213: epoll_ctl:233:21 epoll_pwait2:441:441
epoll_pwait:281:22 epoll_wait:232: eventfd2:290:19 eventfd:284: exit:60:93 exit_group:231:94 faccessat2:439:439
faccessat:269:48 fadvise64:221:223 fchdir:81:50 fcntl:72:25 fdatasync:75:83 fgetxattr:193:10 flistxattr:196:13
flock:73:32 fstat:5:80 fstatfs:138:44 fsync:74:82 ftruncate:77:46 futex:202:98 get_mempolicy:239:236 getcpu:309:168
getcwd:79:17 getdents64:217:61 getdents:78: getegid:108:177 geteuid:107:175 getgid:104:176 getgroups:115:158
getitimer:36:102 getpeername:52:205 getpgid:121:155 getpgrp:111: getpid:39:172 getppid:110:173 getpriority:140:141
getrandom:318:278 getresgid:120:150 getresuid:118:148 getrlimit:97:163 getrusage:98:165 getsid:124:156
getsockname:51:204 getsockopt:55:209 gettid:186:178 gettimeofday:96:169 getuid:102:174 getxattr:191:8 ioctl:16:29
kill:62:129 lgetxattr:192:9 listen:50:201 listxattr:194:11 llistxattr:195:12 lseek:8:62 lstat:6: madvise:28:233
mbind:237:235 membarrier:324:283 mincore:27:232 mkdir:83: mkdirat:258:34 mmap:9:222 mprotect:10:226 mremap:25:216
msync:26:227 munmap:11:215 nanosleep:35:101 newfstatat:262:79 open:2: openat:257:56 pause:34: pipe2:293:59 pipe:22:
poll:7: ppoll:271:73 prctl:157:167 pread64:17:67 preadv2:327:286 preadv:295:69 prlimit64:302:261 pselect6:270:72
pwrite64:18:68 pwritev2:328:287 pwritev:296:70 read:0:63 readahead:187:213 readlink:89: readlinkat:267:78 readv:19:65
recvfrom:45:207 recvmsg:47:212 rename:82: renameat2:316:276 renameat:264:38 restart_syscall:219:128 rmdir:84:
rseq:334:293 rt_sigaction:13:134 rt_sigpending:127:136 rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigsuspend:130:133
rt_sigtimedwait:128:137 sched_get_priority_max:146:125 sched_get_priority_min:147:126 sched_getaffinity:204:123
sched_getparam:143:121 sched_getscheduler:145:120 sched_setaffinity:203:122 sched_setscheduler:144:119
sched_yield:24:124 select:23: sendfile:40:71 sendmsg:46:211 sendto:44:206 set_mempolicy:238:237 set_robust_list:273:99
set_tid_address:218:96 setitimer:38:103 setsockopt:54:208 shutdown:48:210 sigaltstack:131:132 socketpair:53:199
stat:4: statfs:137:43 statx:332:291 symlink:88: symlinkat:266:36 sysinfo:99:179 tgkill:234:131 time:201:
timerfd_create:283:85 timerfd_gettime:287:87 timerfd_settime:286:86 times:100:153 umask:95:166 uname:63:160 unlink:87:
unlinkat:263:35 wait4:61:260 waitid:247:95 write:1:64 writev:20:66
"""
#: By machine: its column above, how Linux names it to a filter, and the number of the call that sets one.
MACHINES = {"x86_64": (1, 0xC000003E, 317), "aarch64": (2, 0xC00000B7, 277)}
CLONE3 = 435

LOAD, AND, IF_EQUAL, RETURN = 0x20, 0x54, 0x15, 0x06
ALLOW, ASK_READER, KILL, FAIL = 0x7FFF0000, 0x7FC00000, 0x80000000, 0x50000
ALL = 0xFFFFFFFF
Instruction = bytes


def instruction(code: int, value: int, if_so: int = 0, if_not: int = 0) -> Instruction:
    return struct.pack("HBBI", code, if_so, if_not, value)


def only_if(argument: int, values: list[int], mask: int = ALL, error: int = errno.EPERM) -> list[Instruction]:
    tests = [instruction(IF_EQUAL, value, if_so=len(values) - at) for at, value in enumerate(values)]
    return [*masked(argument, mask), *tests, instruction(RETURN, FAIL | error), instruction(RETURN, ALLOW)]


def masked(argument: int, mask: int) -> list[Instruction]:
    return [instruction(LOAD, 16 + 8 * argument), instruction(AND, mask)]


def opening(flags: int) -> list[Instruction]:
    only_reads = masked(flags, 3 | os.O_TRUNC | os.O_CREAT | os.O_PATH)
    only_reads += [instruction(IF_EQUAL, os.O_RDONLY, if_not=1), instruction(RETURN, ASK_READER)]
    # Older Landlock lets a file be emptied as it is opened for reading, and asks nothing of one opened for neither.
    ways = [os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC]
    return [*only_reads, *only_if(flags, ways, 3 | os.O_TRUNC, errno.EACCES)]


def conditions() -> dict[str, list[Instruction]]:
    shared, anonymous = 0x1, 0x20
    clone_thread, new_namespaces = 0x10000, 0x7E020080
    return {
        "open": opening(1),
        "openat": opening(2),
        # Sayso has to be able to measure and delete each folder.
        "mkdir": only_if(1, [0o700], 0o700),
        "mkdirat": only_if(2, [0o700], 0o700),
        "umask": only_if(0, [0], 0o700),
        # Shared memory with no file could be held where no limit counts it.
        "mmap": only_if(3, [0, shared, anonymous], shared | anonymous),
        # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX. Others change a file, or type at a terminal.
        "ioctl": only_if(1, [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451], error=errno.ENOTTY),
        # Copies, flags and locks. Others have signals sent to a process.
        "fcntl": only_if(1, [*range(8), 36, 37, 38, 1030]),
        "kill": only_if(0, [os.getpid()]),
        "tgkill": only_if(0, [os.getpid()]),
        "clone": only_if(0, [clone_thread], clone_thread | new_namespaces),
        # One for datagrams could send to any address.
        "socketpair": only_if(1, [1], 0xF),
        # The names of threads and of memory.
        "prctl": only_if(0, [15, 16, 0x53564D41]),
        "prlimit64": only_if(0, [0]),
        # Libraries do these to their own threads, which a filter can't tell from others'. They succeed, and do nothing.
        **dict.fromkeys(("sched_setaffinity", "sched_setscheduler"), [instruction(RETURN, FAIL)]),
    }


def program() -> bytes:
    machine = os.uname().machine
    if machine not in MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"Sayso has no list of system calls for this Python on {machine}")
    (column, architecture, _), special = MACHINES[machine], conditions()
    steps = [instruction(LOAD, 4), instruction(IF_EQUAL, architecture, if_so=1), instruction(RETURN, KILL)]
    steps.append(instruction(LOAD, 0))
    rows = (each.split(":") for each in CALLS.split())
    verdicts = {int(row[column]): special.get(row[0], [instruction(RETURN, ALLOW)]) for row in rows if row[column]}
    # Its flags are out of a filter's sight. Told that there is no such call, the C library uses the older one.
    verdicts[CLONE3] = [instruction(RETURN, FAIL | errno.ENOSYS)]
    for number, verdict in verdicts.items():
        steps += [instruction(IF_EQUAL, number, if_not=len(verdict)), *verdict]
    return b"".join([*steps, instruction(RETURN, FAIL | errno.EPERM)])
