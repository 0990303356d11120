"""Files as people save them: spellings, encodings, titles, comments and endings."""

import random

import pytest
from support import (
    CASES,
    SAMPLE,
    SAMPLE_OUT,
    WIN,
    canonical,
    outcome,
    random_decks,
    respell,
    rows_of,
    run,
)

import fastsolitario as fs

FORMS = sorted((CASES / "forms").iterdir())
ROWS = outcome(SAMPLE, "python")[0]


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_form_at_every_cut(path, backend):
    whole = outcome(path.read_bytes(), backend)
    assert (whole[0], len(whole[1]), whole[2]) == (ROWS, path.name.startswith("warns"), None)
    for chunk in range(1, 200, 3):
        assert outcome(path.read_bytes(), backend, 2, chunk, stream=chunk % 2) == whole


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_form_from_a_pipe_and_strictly(path):
    warns = path.name.startswith("warns")
    result = run(stdin=path.read_bytes())
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (0, SAMPLE_OUT, warns)
    assert run("--strict", path).returncode == warns


@pytest.mark.parametrize(
    "title",
    [
        "# 1 2 3 \0\xff",
        "Año 2",
        "Él dijo",
        "x",
        "BZh9",
        "PK",
        "a" * 257 + "ustar",
        "\n\n  Caso 1 E 2 3\r\n\rb\nxx\nyy\nzz",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_titles(title, encoding):
    data = f"{title}\n{SAMPLE.decode()}".encode(encoding)
    for chunk in (1, 7, None):
        rows, warnings, error = outcome(data, "baseline", chunk=chunk)
        assert (rows, len(warnings), error) == (ROWS, 1, None)


@pytest.mark.parametrize(
    ("text", "deals", "warning"),
    [
        (b"0", 0, None),
        (WIN[:-1] + b"\x1a", 1, "t:2:43: deal 2: expected a deal or the final 0"),
        (WIN + b"0\n\x1a\r\n,;", 1, None),
        (WIN + b"0\x1aend", 1, "t:3:3: deal 2: expected nothing after the final 0"),
        (WIN + b"0" + b" " * 65535 + b"x", 1, "t:3:65537: deal 2: expected nothing after"),
        (WIN + b"0" + b" " * 65536, 1, None),
        (WIN + b"0\n# end", 1, "t:4:1: deal 2: expected a deal, found a comment"),
        (WIN[:-1] + b",0,,\n", 1, None),
    ],
    ids=range(8),
)
def test_endings(text, deals, warning, backend):
    for chunk in (max(50, len(text) // 50), 5000, None):
        rows, warnings, error = outcome(text, backend, chunk=chunk)
        assert (len(rows), error) == (deals, None)
        assert [line[: len(warning)] for line in warnings] == ([warning] if warning else [])


def test_large_file_that_changes_form(large, compiled, tmp_path):
    decks = random_decks(3000)
    plain = large.read_bytes()[:-2]
    odd = respell(decks, random.Random(0), 0.3).rstrip(b"0 \r\n\x1a") + b" "
    path = tmp_path / "mixed.in"
    path.write_bytes(
        plain + odd + plain.replace(b"\n", b" \r\n") + plain.replace(b"\n", b" ") + b"0"
    )
    usual = fs.judge_file(large).to_text()
    expected = usual + fs.judge_text(canonical(decks)).to_text() + usual * 2
    assert fs.judge_file(path, backend=compiled, threads=3).to_text() == expected


@pytest.mark.parametrize(
    "space", ['"', "\xa0", *map(chr, range(0x2000, 0x200C)), "\u202f", "\ufeff"]
)
def test_every_separator_anywhere(space, backend):
    text = SAMPLE.decode().replace(" ", space).replace("\n", space)
    for encoding in ("utf-8", "latin-1") if space == "\xa0" else ("utf-8",):
        for chunk in (1, 50, None):
            assert outcome((space + text).encode(encoding), backend, chunk=chunk) == (
                ROWS,
                [],
                None,
            )


@pytest.mark.parametrize("comment", [b"#\n", b' ;"#\t\xff\r', b"# " + WIN[2:] + b"#\r\n" * 9])
@pytest.mark.parametrize("first", [0, 1, 150, 300])
def test_comments_between_deals(comment, first, backend):
    decks = random_decks(300)
    deals = [canonical([deck])[:-2] for deck in decks] + [b"0\n"]
    text = b"".join(
        comment * (at >= first and at % 3 == first % 3) + deal for at, deal in enumerate(deals)
    )
    place = f"t:{2 * first + 1}:{comment.index(b'#') + 1}: deal {first + 1}: "
    for chunk in (37, 900, None):
        rows, (warning,), error = outcome(text + comment, backend, 2, chunk)
        assert (rows, warning[: len(place)], error) == (rows_of(decks), place, None)


def test_titles_and_comments_warn_once_each():
    _, warnings, _ = outcome(b"#a\nTitle\n" * 5 + b"#b\n" + SAMPLE + b"# end", "baseline")
    assert [warning[:5] for warning in warnings] == ["t:1:1", "t:2:1"]
