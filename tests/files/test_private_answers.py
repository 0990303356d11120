"""`--answers` lets nobody read a `.ans` who could not read it before."""

import os
import stat
import struct
from pathlib import Path

import pytest
from support import SAMPLE, SAMPLE_OUT, posix

from fastsolitario.cli import main
from fastsolitario.files.saving import ACL

pytestmark = posix

ANSWERS = Path("a.ans")
KINDS = {"file": os.rename, "hard link": os.link, "symbolic link": os.symlink}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = os.umask(0o022)
    Path("a.in").write_bytes(SAMPLE)
    yield
    os.umask(usual)


def old_answers(kind, mode, path="other"):
    Path(path).write_bytes(b"old")
    os.chmod(path, mode)
    KINDS[kind](path, ANSWERS)


def mode_once_answered():
    assert main(["--answers", "a.in"]) == 0
    assert ANSWERS.read_bytes() == SAMPLE_OUT
    return stat.S_IMODE(ANSWERS.lstat().st_mode)


def test_new_answers_follow_the_umask():
    assert mode_once_answered() == 0o644


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
@pytest.mark.parametrize("kind", KINDS)
def test_the_mode_and_the_owner_are_kept(kind, mode):
    old_answers(kind, mode)
    if os.getuid() == 0:
        os.chown(ANSWERS, 1234, 5678)
    before = ANSWERS.stat()
    assert mode_once_answered() == mode
    assert (ANSWERS.stat().st_uid, ANSWERS.stat().st_gid) == (before.st_uid, before.st_gid)
    assert kind == "file" or Path("other").read_bytes() == b"old"


@pytest.mark.parametrize("kind", ["hard link", "symbolic link"])
def test_no_other_group_gets_the_old_group_s_rights(kind, monkeypatch):
    def refuse(*_):
        raise PermissionError

    old_answers(kind, 0o640)
    monkeypatch.setattr(os, "chown", refuse)
    assert mode_once_answered() == 0o600


@pytest.mark.parametrize(("folder", "expected"), [(0o700, 0o600), (0o750, 0o600), (0o755, 0o644)])
def test_a_link_into_a_private_folder(folder, expected):
    os.mkdir("keys", folder)
    old_answers("symbolic link", 0o644, "keys/a")
    assert mode_once_answered() == expected


def test_a_link_to_what_cannot_be_seen():
    ANSWERS.symlink_to("unmounted/a")
    assert mode_once_answered() == 0o600


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux")
@pytest.mark.parametrize("kind", KINDS)
def test_the_folder_s_acl_adds_no_reader(kind):
    old_answers(kind, 0o640)
    # The owner, user 1234, the group, the mask and the others: a tag, rights and an id for each.
    entries = [(1, 6, -1), (2, 4, 1234), (4, 4, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(".", "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("needs a disk with ACLs")
    assert mode_once_answered() == 0o640
    assert ACL not in os.listxattr(ANSWERS)
