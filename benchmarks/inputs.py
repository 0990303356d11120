"""Seeded input files, each with the yardstick's answer.

An input that is on disk is used again. Those that this process made can be *released*, and are
then removed when another must be made, so that a run needs only as much disk as its largest step.
"""

import gzip
import json
import os
import random
import shutil
import sys
import zipfile
from codecs import BOM_UTF16_LE
from functools import partial
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from programs import FAST, WORK, digest_and_peak, output, run, yardstick
from spellings import SPELLINGS, TABLES

import fastsolitario as fs
from fastsolitario.backend.resources import Resources
from fastsolitario.teaching.traps.search import Search

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# How to generate a kind, and its mean suit count.
GENERATED = {
    "one": ("--suits 1", 1),
    "four": ("--suits 4", 4),
    "mixed": ("--suits 1-4", 2.5),
    "winning": ("--only gana", 4),
}
REPEATED = 20_000  # deals in the part that most inputs repeat

_made = {}  # by this process, under their names
_released = set()


class Input(NamedTuple):
    name: str  # relative to WORK
    canonical: str  # the same deals, in the only form that the yardsticks can read
    deals: int
    size: int  # of the text, decompressed
    digest: str  # of the verdicts


def make(kind, size):
    """An input whose canonical form takes about `size` bytes."""
    name = f"{kind}-{size}"
    note = WORK / f"{name}.json"
    _released.discard(name)
    if not (note.exists() and all((WORK / file).exists() for file in _read(note)[:2])):
        WORK.mkdir(parents=True, exist_ok=True)
        remove_released()
        maker = _generate if kind in GENERATED else _store if kind in STORES else _repeat
        canonical, deals, text_size = maker(kind, size, name)
        digest, _ = digest_and_peak(f"{yardstick()} < {canonical}")
        _made[name] = Input(name, canonical, deals, text_size, digest)
        note.write_text(json.dumps(_made[name]))
        _flush(WORK / name)
    return _read(note)


def _read(note):
    return Input(*json.loads(note.read_text()))


def _flush(path):
    """Or else the system would write it to disk while something is being timed."""
    if path.is_file():
        with open(path, "rb") as file:
            os.fsync(file.fileno())


def size_on_disk(kind, size):
    """The bytes that an input takes already."""
    path = WORK / f"{kind}-{size}"
    return path.stat().st_size if path.is_file() else 0


def release_all_but(kind, size):
    """Says that the inputs made so far are no longer in use, apart from that one."""
    _released.update(_made.keys() - {f"{kind}-{size}"})


def remove_released():
    removed = [_made.pop(name) for name in _released]
    _released.clear()
    needed = {made.canonical for made in _made.values()}
    for made in removed:
        (WORK / f"{made.name}.json").unlink()
        shutil.rmtree(WORK / made.name, ignore_errors=True)
        (WORK / made.name).unlink(missing_ok=True)
        if made.canonical.startswith("repeated-") and made.canonical not in needed:
            (WORK / made.canonical).unlink(missing_ok=True)


def uncache(made):
    """Drops an input from the page cache, so that the next run reads it from the disk."""
    with open(WORK / made.name, "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _generate(kind, size, name):
    options, suits = GENERATED[kind]
    deals = int(size / (43 * suits + 2))
    run(f"{FAST} generate {deals} {options} --seed 1 -q -o {name}")
    return name, deals, (WORK / name).stat().st_size


def _store(kind, size, name):
    """The deals of "four", as they come in bulk."""
    four = make("four", size)
    shutil.rmtree(WORK / name, ignore_errors=True)
    STORES[kind](four, WORK / name)
    return four.canonical, four.deals, four.size


def _files(four, deals):
    """Whole inputs of that many deals each, with their names."""
    with open(WORK / four.name, "rb") as file:
        for number in range(-(-four.deals // deals)):
            yield f"{number:05}.in", file.read(174 * deals).removesuffix(b"0\n") + b"0\n"


def _folder(deals, suffix, four, path):
    path.mkdir()
    for name, text in _files(four, deals):
        (path / f"{name}{suffix}").write_bytes(gzip.compress(text, 1) if suffix else text)


def _concatenated(four, path):
    with open(path, "wb") as file:
        file.writelines(text for _, text in _files(four, 5000))


def _zip(four, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _files(four, 5000):
            archive.writestr(name, text)


def _as_we_write_it(suffix, four, path):
    run(f"{FAST} generate {four.deals} --seed 1 -q -o {path.name}{suffix}")
    path.with_name(path.name + suffix).rename(path)


def _table(header, row, four, path):
    with open(WORK / four.name, "rb") as deals, open(path, "wb") as table:
        table.write(header)
        table.writelines(row % (n, line[:-1]) for n, line in enumerate(islice(deals, 1, None, 2)))


def _repeat(kind, size, name):
    """Repeats a part that is slow to make, and too long for a branch predictor to learn."""
    if kind == "longest":
        climb = Search(random.Random(1), Resources(), fs.Rules(), 4, True).longest_wins()
        part = fs.Deals(islice(climb, 480)).to_text().encode()[:-2]
    else:
        count = min(size // 174, 10 * REPEATED if kind in COMPRESSIONS else REPEATED)
        part = output(f"{FAST} generate {count} --seed 1")[:-2]
    times = max(round(size / len(part)), 1)
    canonical = f"repeated-{len(part)}-{times}"
    if not (WORK / canonical).exists():
        _write(canonical, b"", part, times, b"0\n")
    start, spelled, ending = _spell(kind, part)
    pack = COMPRESSIONS.get(kind, bytes)
    _write(name, start, pack(spelled), times, pack(ending))
    return canonical, times * len(part) // 174, times * len(spelled)


def _spell(kind, part):
    """What comes before the repeated part, the part itself, and what comes after it."""
    if kind in TABLES:
        header, write_rows = TABLES[kind]
        return header, write_rows(part), b""
    if kind == "utf-16":
        return BOM_UTF16_LE, part.decode().encode("utf-16-le"), "0\n".encode("utf-16-le")
    return b"", SPELLINGS.get(kind, bytes)(part), b"0\n"


def _write(name, start, part, times, ending):
    with open(WORK / name, "wb") as file:
        file.writelines([start] + [part] * times + [ending])


STORES = {
    "small-files": partial(_folder, 500, ""),
    "large-files": partial(_folder, 125_000, ""),
    "small-gzips": partial(_folder, 500, ".gz"),
    "large-gzips": partial(_folder, 125_000, ".gz"),
    "concatenated": _concatenated,
    "zip": _zip,
    "bgzf": partial(_as_we_write_it, ".gz"),
    "zstd-frames": partial(_as_we_write_it, ".zst"),
    "xz-blocks": lambda four, path: run(f"xz -0 -T0 --block-size=8MiB < {four.name} > {path.name}"),
    "table": partial(_table, b"id,deal,note\n", b"%d,%s,none\n"),
    "quoted-table": partial(_table, b'"id","deal","note"\r\n', b'"%d","%s","a ""b"", c"\r\n'),
}
COMPRESSIONS = {
    "gzip": lambda text: gzip.compress(text, 6),
    "zstd": lambda text: import_module(ZSTD).compress(text),
}
