"""Saves many files as a folder or a zip: all of them, or none. A script is made executable."""

import io
import os
import shutil
import stat
import zipfile
from contextlib import suppress
from pathlib import Path

from ..system.signals import OnSignal
from .saving import make_folder, open_output


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        make_folder(str((path := folder / name).parent))
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)


def save_folder(path: str, files: dict[str, bytes]) -> None:
    """It must be new or empty."""
    folder = Path(os.path.realpath(path))
    new = [one for one in (folder, *folder.parents) if not one.exists()]

    def discard() -> None:
        for made in new[-1:] or list(folder.iterdir()):
            shutil.rmtree(made, ignore_errors=True)
            with suppress(OSError):
                made.unlink()

    with OnSignal(discard):
        try:
            write_files(folder, files)
        except BaseException:
            discard()
            raise


def save_zip(path: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            entry, mode = zipfile.ZipInfo(name), 0o755 if contents.startswith(b"#!") else 0o644
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    with open_output(path) as output:
        output.put(data.getvalue())
