"""Inputs that could make memory grow: many bad files, many zips, and very long names.

Each takes a count of files, which are hard links to one, so that a large count costs no disk.
"""

import lzma
import os
import shutil
import zipfile

import inputs
import spreading
from programs import FAST, MIB, WORK, digest_and_peak

import fastsolitario as fs

MOST = 64  # MiB, on two threads
MOST_ON_EIGHT = MOST + 6 * 8
_BULK = spreading.WORK | {"--only pierde": ("four", "--only pierde")}
# The work that holds the most on each thread: from that, and then from `CASES`.
ON_EIGHT = ["--only", "--only pierde", "--details", "--keep", "BGZF", "zstd frames"]
ON_EIGHT += ["--keep of long ids", "--rejects with nothing but faults"]


def _links(name, data, count, suffix):
    folder = WORK / f"links-{name}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / f"0{suffix}").write_bytes(data)
    for number in range(1, count):
        os.link(folder / f"0{suffix}", folder / f"{number}{suffix}")
    return folder.name


def _bad_deals(count):
    text = fs.generate(6000).to_text().encode()
    bad = text[:500_000] + text[500_000:].replace(b"7 E", b"8 E", 1)
    return f"validate {_links('bad', bad, count, '.in')}", 1


def _only_faults(count):
    table = b"id,deal\n" + b"%s,NULL\n" % (b"x" * 4000) * 2000
    options = "--column deal --keep id --rejects /dev/null"
    return f"{options} {_links('faults', table, count, '.csv')}", 1


def _long_ids(count):
    deal = fs.generate(1, suits=1).to_text().splitlines()[1].encode()
    table = b"id,deal\n" + b"%s,%s\n" % (b"x" * 4000, deal) * 2000
    return f"--column deal --keep id {_links('ids', table, count, '.csv')}", 0


def _truncated(count):
    packed = lzma.compress(fs.generate(300).to_text().encode())
    return f"--answers {_links('truncated', packed[:-40], count, '.in.xz')}", 1


def _zips(count):
    one = fs.generate(1).to_text()
    with zipfile.ZipFile(WORK / "members.zip", "w") as archive:
        for number in range(30_000):
            archive.writestr(f"inputs/{number}.in", one)
    return f"{_links('zips', (WORK / 'members.zip').read_bytes(), count, '.zip')}/*.zip", 0


def _long_name(count):
    table = WORK / inputs.make("table", 40_000_000).name
    folder = WORK.joinpath(*["a" * 199] * 4)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"{number}.csv").unlink(missing_ok=True)
        os.link(table, folder / f"{number}.csv")
    return f"--column deal --keep id --glob '[0-{count - 1}].csv' {folder.relative_to(WORK)}", 0


# How to make each, and a count that is quick, but enough for a leak to pass the limit.
CASES = {
    "files with a bad deal": (_bad_deals, 400),
    "--rejects with nothing but faults": (_only_faults, 10),
    "--keep of long ids": (_long_ids, 10),
    "truncated files": (_truncated, 400),
    "zips of 30,000 members": (_zips, 3),
    "--keep in a deep folder": (_long_name, 1),
}


def peak(name, times=1, threads=2):
    """The peak MiB of one case, with so many times its usual count of files."""
    make, count = CASES[name]
    arguments, code = make(times * count)
    command = f"{FAST} -j {threads} {arguments} > /dev/null 2>&1; test $? = {code}"
    return round(digest_and_peak(command)[1] / MIB)


def peak_on_eight_threads(name, size):
    """The peak MiB of one kind of work in `ON_EIGHT`."""
    if name in CASES:
        return peak(name, times=3, threads=8)
    kind, options = _BULK[name]
    made = inputs.make(kind, size)
    return round(digest_and_peak(f"{FAST} -q -j 8 {options} {made.name}")[1] / MIB)
