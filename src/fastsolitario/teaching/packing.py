"""Saves many files as a folder or a zip: all of them, or none. A script is made executable."""

import io
import os
import shutil
import stat
import zipfile
from contextlib import suppress
from pathlib import Path

from ..files.libraries import require
from ..files.outputs import open_output
from ..files.saving import make_folder
from ..system.signals import OnSignal


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Writes each file at its path under the folder."""
    for name, data in files.items():
        path = folder / name
        make_folder(str(path.parent))
        path.write_bytes(data)
        if _is_script(data):
            path.chmod(0o755)


def save_folder(path: str, files: dict[str, bytes]) -> None:
    """Writes the files into a new or empty folder. A failure removes all that was made."""
    folder = Path(os.path.realpath(path))
    missing = [one for one in (folder, *folder.parents) if not one.exists()]

    def discard() -> None:
        made = [missing[-1]] if missing else list(folder.iterdir())
        for entry in made:
            shutil.rmtree(entry, ignore_errors=True)
            with suppress(OSError):
                entry.unlink()

    with OnSignal(discard):
        try:
            write_files(folder, files)
        except BaseException:
            discard()
            raise


def save_zip(path: str, files: dict[str, bytes]) -> None:
    """Writes the files as one zip. The same files always give the same bytes."""
    require("deflate", path)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            mode = 0o755 if _is_script(data) else 0o644
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    with open_output(path) as output:
        output.put(packed.getvalue())


def _is_script(data: bytes) -> bool:
    return data.startswith(b"#!")
