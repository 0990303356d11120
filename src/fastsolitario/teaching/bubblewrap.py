"""Confines a program: it gets no network, and sees only the system and the paths that it needs."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..errors import cause_of

# The system's programs, libraries and headers. Folders such as /usr/src may hold anyone's work.
SYSTEM = [
    Path(prefix, name)
    for prefix in ("/", "/usr", "/usr/local")
    for name in ("bin", "sbin", "lib", "lib32", "lib64", "libx32", "libexec", "include")
] + [Path("/usr/share")]
# Of /etc, only what compilers and run-times need.
SETTINGS = ("alternatives", "ld.so*", "java*", "python3*", "localtime", "crypto-policies")

_INSTALL = "install it, as with sudo apt install bubblewrap"
_PERMIT = (
    "allow user namespaces (on Ubuntu 24.04 and later, with "
    "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0)"
)


def why_unusable() -> str | None:
    """Tries bubblewrap. Returns why it cannot be used and what to do, or None if it works."""
    if sys.platform != "linux":
        return "bubblewrap needs Linux: grade there"
    if not shutil.which("bwrap"):
        return f"bubblewrap is not installed: {_INSTALL}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        command = [*Bubblewrap([]).prefix(folder, folder, []), "/bin/sh", "-c", "true"]
        try:
            tried = subprocess.run(command, capture_output=True, errors="replace", timeout=60)
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"bubblewrap does not run ({cause_of(error)}): {_INSTALL}"
    if tried.returncode:
        return f"bubblewrap fails ({tried.stderr.strip()}): {_PERMIT}"
    return None


def is_in_system(path: Path) -> bool:
    """Whether every confined program can already reach a path."""
    return _is_inside(Path(os.path.normpath(path)), SYSTEM) and _is_inside(path.resolve(), SYSTEM)


class Bubblewrap:
    """Makes the commands that run programs under `bwrap`.

    hidden: paths that stay out of sight, even inside a folder that programs need.
    """

    def __init__(self, hidden: Iterable[str | Path]) -> None:
        self.program = os.path.abspath(shutil.which("bwrap") or "/usr/bin/bwrap")
        self.hidden = {Path(path).resolve() for path in hidden if os.path.exists(path)}
        settings = [path for pattern in SETTINGS for path in Path("/etc").glob(pattern)]
        self._system = [path for path in (*SYSTEM, *settings) if path.exists()]

    def prefix(self, scratch: Path, shared_memory: Path, readable: Iterable[Path]) -> list[str]:
        """Returns the words to put before a command, so that it may write in only two folders.

        It works in `scratch`, and has `shared_memory` as its /dev/shm. Besides those, it sees the
        system and the `readable` files and folders.
        """
        # As the first process, the command is waited for, so its CPU time is reported.
        options: list[str | Path] = ["--unshare-all", "--die-with-parent", "--as-pid-1"]
        options += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        # With a tmpfs here, a program could take memory that counts towards no limit.
        options += ["--bind", shared_memory, "/dev/shm"]

        routes = _Routes()
        ends = {routes.follow(path) for path in readable if path.exists()}
        shown = [*self._system, *_outside(ends - {*self._system}, {*self._system, *ends})]
        for path in shown:
            options += ["--ro-bind", path, path]
        for folder in _outside(routes.folders - {*shown}, shown):
            options += ["--dir", folder]
        for link in _outside(routes.links - {*shown}, shown):
            options += ["--symlink", os.readlink(link), link]

        read_only = [Path("/dev"), Path("/")]
        for path in self._hidden_within(shown):
            if path.is_dir():
                options += ["--tmpfs", path]
                read_only.append(path)
            else:
                options += ["--ro-bind", "/dev/null", path]

        options += ["--bind", scratch, scratch, "--chdir", scratch]
        for folder in read_only:  # last, since the scratch folder may be mounted inside one
            options += ["--remount-ro", folder]
        return [self.program, *map(str, options), "--"]

    def _hidden_within(self, shown: list[Path]) -> Iterator[Path]:
        """Yields each hidden path that lies in a shown folder, as a program would reach it."""
        for folder in shown:
            real = folder.resolve()
            within = {path for path in self.hidden if real in path.parents}
            for path in _outside(within, within):
                yield folder / path.relative_to(real)


class _Routes:
    """What some paths pass through. It must be there for them to work, but needs no contents.

    A compiler reaches its files by paths such as `bin/../lib/libz.so.1`, which end in links.
    """

    def __init__(self) -> None:
        self.links: set[Path] = set()
        self.folders: set[Path] = set()  # those that a path enters, and leaves by ".."

    def follow(self, path: Path) -> Path:
        """Notes what an absolute path passes through, and returns the real path of its end."""
        place = Path("/")
        for part in path.parts[1:]:
            if part == "..":
                self.folders.add(place)
                place = place.parent
            elif (place / part).is_symlink():
                self.links.add(place / part)
                place = self.follow(place / os.readlink(place / part))
            else:
                place /= part
        return place


def _outside(paths: Iterable[Path], folders: Collection[Path]) -> list[Path]:
    """Returns the paths that lie inside none of the folders, in order."""
    return sorted(path for path in paths if not _is_inside(path, folders))


def _is_inside(path: Path, folders: Collection[Path]) -> bool:
    return any(parent in folders for parent in path.parents)
