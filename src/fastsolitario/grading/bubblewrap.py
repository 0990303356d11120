"""Confines a program: it gets no network, and sees only the system and the folders it needs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from ..errors import cause_of

SYSTEM = [Path("/", name) for name in ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")]
# Of /etc, only what compilers and run-times need.
SETTINGS = ("alternatives", "ld.so*", "java*", "python3*", "localtime", "crypto-policies")
UBUNTU = "on Ubuntu 24.04 and later, run sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"


class Bubblewrap:
    """`hidden` paths stay out of sight, even inside a folder that programs need."""

    def __init__(self, hidden: Iterable[str | Path]) -> None:
        self.program = shutil.which("bwrap")
        self.hidden = {Path(path).resolve() for path in hidden if os.path.exists(path)}

    def trouble(self, scratch: Path) -> str | None:
        """Why it cannot be used, and what to do about that."""
        if sys.platform == "darwin":
            return "macOS has no bubblewrap, nor do the limits on memory and processes hold there"
        if not self.program:
            return "bubblewrap is not installed"
        try:
            command = [*self.command(scratch, []), "/bin/sh", "-c", "true"]
            tried = subprocess.run(command, capture_output=True, errors="replace", timeout=60)
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"bubblewrap fails ({cause_of(error)})"
        return f"bubblewrap fails ({tried.stderr.strip()}); {UBUNTU}" if tried.returncode else None

    def command(self, scratch: Path, readable: Iterable[Path]) -> list[str]:
        """What goes before a command, so that it may write only in `scratch`."""
        settings = (path for pattern in SETTINGS for path in Path("/etc").glob(pattern))
        # A tool may be reached through a linked folder, as uv's Pythons are.
        needed = {form for path in readable for form in (path, path.resolve())}
        outside = (path for path in needed if not {*SYSTEM, *needed} & {*path.parents})
        roots = [*SYSTEM, *settings, *sorted(outside)]
        # As the first process, the command is waited for, so its CPU time is reported.
        options: list[object] = ["--unshare-all", "--die-with-parent", "--as-pid-1"]
        options += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        locked: list[object] = ["/dev", "/"]
        for root in roots:
            options += ["--ro-bind-try", root, root]
        for root, path in ((root, path) for root in roots for path in self.hidden):
            if root.resolve() in path.parents and not self.hidden & {*path.parents}:
                seen = root / path.relative_to(root.resolve())
                options += ["--tmpfs", seen] if path.is_dir() else ["--ro-bind", "/dev/null", seen]
                locked += [seen] * path.is_dir()
        options += ["--bind", scratch, scratch, "--chdir", scratch]
        for folder in locked:
            options += ["--remount-ro", folder]
        return [str(self.program), *map(str, options), "--"]
