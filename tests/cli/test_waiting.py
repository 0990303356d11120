"""A pipe's results are written whenever a read would block. Each test waits for them to go on."""

import zlib

import pytest
from processes import expect, start
from support import WIN, posix

EIGHT = WIN.replace(b"7 E", b"8 E")
CARDS = WIN[2:]


@pytest.mark.parametrize("threads", [1, 3])
def test_each_verdict_comes_before_the_next_deal_is_sent(threads, backend):
    with start("-j", threads, "--backend", backend) as process:
        for count in (1, 1, 700, 1):
            process.stdin.write(WIN * count)
            assert expect(process.stdout, b"GANA\n" * count) == b"GANA\n" * count
        assert process.communicate(b"0\n", timeout=60) == (b"", b"")
        assert process.returncode == 0


def test_half_a_deal_holds_back_no_verdict_before_it():
    with start() as process:
        process.stdin.write(WIN + WIN[:20])
        assert expect(process.stdout, b"\n") == b"GANA\n"
        process.stdin.write(WIN[20:])
        assert expect(process.stdout, b"\n") == b"GANA\n"


def test_a_compressed_pipe():
    packer = zlib.compressobj(wbits=31)
    with start() as process:
        for _ in range(3):
            process.stdin.write(packer.compress(WIN) + packer.flush(zlib.Z_SYNC_FLUSH))
            assert expect(process.stdout, b"\n") == b"GANA\n"


@posix
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("options", "header", "good", "bad"),
    [([], b"", WIN, EIGHT), (["--column=deal"], b"id,deal\n", b"x," + CARDS, b"x," + EIGHT[2:])],
    ids=["text", "table"],
)
def test_so_do_bad_deals_and_their_rejects(options, header, good, bad, threads, backend):
    options = *options, "--rejects=/dev/stderr", "-j", threads, "--backend", backend
    with start(*options) as process:
        process.stdin.write(header)
        for number in (2, 4, 6):
            process.stdin.write(good)
            assert expect(process.stdout, b"\n") == b"GANA\n"
            process.stdin.write(bad)
            assert expect(process.stdout, b"\n") == b"ERROR\n"
            expect(process.stderr, b"<stdin>,%d," % number)
