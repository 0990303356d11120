"""Seeded harm to texts and tables."""

JUNK = [
    *(b"", b" ", b"NULL", b"NaN", b"?", b"-1", b"3.0", b"\0", b"\xff", b"\x1a", b",", b";", b"\t"),
    *(b"0", b"1", b"2", b"3", b"4", b"8", b"12", b"40", b"E", b"O", b"4 E", b"12 B", b"deal"),
]
TELLING = [
    *JUNK,
    *(b"\n", b"\r\n", b"\r", b"\n\n", b"\n4\n", b"\n0\n", b" 0 ", b" 5 O", b"\n# c\n", b"#"),
    *(b"\xa0", b"\xc2\xa0", b"\xe2\x80\x89", b"\xc3\xa0", b"\xef\xbb\xbf", b"Title\n", b"\nNA\n"),
    *(b'"', b'""', b"|", b"'=", b"\nid,deal,n\n", b"\ndeal\n", b"\ndeal,id,n\n"),
]
SECTOR = 512  # bytes


def slipped(cards, rng):
    """The cards with one to three changes, none of which adds a line end, a comment or a quote."""
    for _ in range(rng.choice([1, 1, 2, 3])):
        start, stop = sorted(rng.randint(0, len(cards)) for _ in range(2))
        junk = rng.choice(JUNK)
        cards = rng.choice(
            [
                junk,
                cards[:start],
                cards[start:],
                cards[:start] + cards[stop:],
                cards[:start] + junk + cards[start + rng.randint(0, 2) :],
                cards[:stop] + cards[start:],
                junk + b" " + cards,
                cards + b" " + junk,
                cards + b" " + cards,
            ]
        )
    return cards


def with_a_slip(cards, rng):
    """The cards after one slip, of a kind that a person or a program makes."""
    at = rng.randrange(len(cards))
    return rng.choice(
        [
            b"",
            b"NULL",
            cards + b" 2 O",
            cards + b" GANA",
            cards[:at],
            cards[at:],
            cards[:at] + cards[at + 1 :],
            cards[:at] + bytes([rng.choice(b"0123456789OCEBx ")]) + cards[at + 1 :],
        ]
    )


def with_a_line_end_lost(text, rng):
    at = text.index(b"\n", rng.randrange(len(text)))
    return text[:at] + rng.choice([b"", b" "]) + text[at + 1 :]


def with_a_line_end_added(text, rng):
    at = rng.randrange(len(text))
    return text[:at] + b"\n" + text[at:]


def with_a_sector_zeroed(text, rng):
    at = rng.randrange(len(text) - SECTOR)
    return text[:at] + bytes(SECTOR) + text[at + SECTOR :]


def with_any_harm(text, rng):
    """The text with up to twenty changes, of which many lie at the end or the start of a line."""
    for _ in range(rng.choice([0, 1, 1, 2, 3, 8, 20])):
        at = rng.randint(0, len(text))
        line_end = (text + b"\n").index(b"\n", at)
        lost = rng.choice([0, 0, 1, 1, 2, 4, 5, 40, line_end - at])
        at = rng.choice([at, at, at, line_end, line_end + 1])
        text = text[:at] + rng.choice(TELLING) + text[at + lost :]
    return text
