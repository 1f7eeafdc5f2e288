"""On Linux, Landlock guards the files, and a seccomp filter everything else.

Neither needs a privilege or a namespace, which Docker and Ubuntu withhold. Where the kernel lacks
one, it is passed over here, and the probe finds what that leaves open.
"""

import errno
import fcntl
import os
import socket
import termios
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset, Scope
from seccompy import ArgCmp, CmpOp, Filter
from seccompy.syscalls import syscall_nr

# Shared libraries, and what Python's own modules and torch read to learn about the machine.
SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime
/etc/mime.types /usr/share/zoneinfo /dev/urandom /proc/cpuinfo /sys/devices/system/cpu"""
# Calls that touch only the process itself, or files, which Landlock judges.
ALLOWED = """read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe
pipe2 sendto recvfrom shutdown getsockname getpeername getsockopt sendfile ftruncate fsync fdatasync
flock stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
readlinkat getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat
renameat2 symlink symlinkat link linkat poll ppoll select pselect6 epoll_create1 epoll_ctl
epoll_wait epoll_pwait eventfd2 brk mmap munmap mremap mprotect madvise msync membarrier futex rseq
set_robust_list set_tid_address exit exit_group restart_syscall rt_sigaction rt_sigprocmask
rt_sigreturn rt_sigpending rt_sigtimedwait sigaltstack alarm setitimer getitimer pause nanosleep
clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
uname sysinfo getpid getppid gettid getuid geteuid getgid getegid getgroups getcpu sched_yield
sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max"""
# Landlock would let these change anyone's file. They do nothing, so that copying still works.
IGNORED = "chmod fchmod fchmodat fchmodat2 utime utimes utimensat"
# Any other call is said not to exist, which makes the C library try an older one.
FORBIDDEN = "socket socketpair bind connect fork vfork clone execve kill tgkill setsid setpgid"
CLONE_THREAD = 0x10000


def confine(readable: Iterable[Path], folder: Path) -> None:
    if _offers(landlockpy.supported):
        _guard_files([*readable, *filter(Path.exists, map(Path, SYSTEM.split()))], folder)
    if _offers(seccompy.supported):
        _filter().load()


def _offers(is_supported: Callable[[], bool]) -> bool:
    """A container may forbid the very question."""
    with suppress(OSError):
        return is_supported()
    return False


def _guard_files(readable: list[Path], folder: Path) -> None:
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in readable:
            listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
            rules.allow_path(path, AccessFS.READ_FILE | listing)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(folder, rules.handled_fs)
        rules.restrict()


def _filter() -> Filter:
    """Of the rules for one call, the first that matches decides."""
    rules = Filter(default=seccompy.Action.ERRNO | errno.ENOSYS)
    for number in _on_this_processor(ALLOWED):
        rules.allow(number)
    for call, flags in (("open", 1), ("openat", 2)):
        for number in _on_this_processor(call):
            # Before Linux 6.2, Landlock let a file be emptied by one who may not write to it.
            for bits in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
                rules.allow(number, args=[_masked(flags, *bits)])
    rules.allow("clone", args=[_masked(0, CLONE_THREAD, CLONE_THREAD)])
    # asyncio needs a pair. One for datagrams could also send to other sockets.
    rules.allow("socketpair", args=[_masked(1, 0xF, socket.SOCK_STREAM)])
    rules.allow("prlimit64", args={2: 0})
    for call in ("kill", "tgkill"):
        rules.allow(call, args={0: os.getpid()})
    # The rest of these two could signal another process, or make a file undeletable.
    for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK"):
        rules.allow("fcntl", args={1: getattr(fcntl, f"F_{name}")})
    for request in (termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        rules.allow("ioctl", args={1: request})
    for calls, error in ((IGNORED, 0), (FORBIDDEN, errno.EPERM), ("ioctl", errno.ENOTTY)):
        for number in _on_this_processor(calls):
            rules.errno(number, error)
    return rules


def _masked(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)


def _on_this_processor(calls: str) -> list[int]:
    """Arm lacks the older calls."""
    numbers = []
    for call in calls.split():
        with suppress(ValueError):
            numbers.append(syscall_nr(call))
    return numbers
