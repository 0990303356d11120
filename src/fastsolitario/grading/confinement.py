"""The bubblewrap command that keeps a program from the network and from other people's files."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
# Of /etc, only what compilers and run-times need.
SETTINGS = ("alternatives", "ld.so*", "java*", "python3*", "localtime", "crypto-policies")


class Bubblewrap:
    """`hidden` paths stay out of sight, even inside a folder that programs need."""

    def __init__(self, hidden: Iterable[str]) -> None:
        self.program = shutil.which("bwrap") or "bwrap"
        self.hidden = [Path(path).resolve() for path in hidden if os.path.exists(path)]

    def works(self, scratch: Path) -> bool:
        command = [*self.command(scratch, []), "/bin/sh", "-c", "true"]
        try:
            return subprocess.run(command, capture_output=True, timeout=20).returncode == 0
        except (OSError, subprocess.TimeoutExpired):
            return False

    def command(self, scratch: Path, readable: Iterable[Path]) -> list[str]:
        """What goes before a command, so that it may write only in `scratch`."""
        settings = (path for pattern in SETTINGS for path in Path("/etc").glob(pattern))
        roots = [*map(Path, SYSTEM), *settings, *readable]
        options: list[object] = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for root in roots:
            options += ["--ro-bind-try", root, root]
        locked: list[object] = ["/dev", "/"]
        for path in self.hidden:
            if any(root in path.parents for root in roots):
                options += ["--tmpfs", path] if path.is_dir() else ["--ro-bind", "/dev/null", path]
                locked += [path] * path.is_dir()
        options += ["--bind", scratch, scratch, "--chdir", scratch]
        for folder in locked:
            options += ["--remount-ro", folder]
        return [self.program, *map(str, options), "--"]
