"""The ways in which the benchmarks write the same deals. Each takes canonical text, less its 0."""

import random
import re
import uuid
from functools import partial

BOM = "\ufeff".encode()


def _after_each_card(separator, text):
    return re.sub(rb"(?<=[OCEB]) ", separator, text)


def _at_random(gaps, text):
    """Every separator, letter case and joint is drawn at random."""
    rng = random.Random(1)

    def respell(card):
        suit = rng.choice([card[2], card[2].lower()])
        return card[1] + rng.choice([b"", b"", *gaps]) + suit + rng.choice(gaps)

    return re.sub(rb"(\d+) ([OCEB])\s", respell, text)


def _in_inputs(deals, start, text):
    """As `cat` joins inputs of so many deals, each of which begins with `start`."""
    lines = text.splitlines(keepends=True)
    inputs = (b"".join(lines[at : at + 2 * deals]) for at in range(0, len(lines), 2 * deals))
    return b"".join(start + deals + b"0\n" for deals in inputs)


def _with_faults(every, text):
    """One deal in so many gets an 8, a card twice, an extra card or NULL, each in its turn."""
    rng = random.Random(1)
    lines = text.splitlines(keepends=True)
    for turn, at in enumerate(range(2 * (every // 2) + 1, len(lines), 2 * every)):
        cards = re.findall(rb"\d+ [OCEB]", lines[at])
        place = rng.randrange(1, len(cards))
        damaged = [
            [*cards[:place], b"8 E", *cards[place + 1 :]],
            [*cards[:place], cards[0], *cards[place + 1 :]],
            [*cards, cards[place]],
            [b"NULL"],
        ]
        lines[at] = b" ".join(damaged[turn % len(damaged)]) + b"\n"
    return b"".join(lines)


def _rows(row, spell, text):
    """A row for each deal, from a template with the fields `number`, `id` and `deal`."""
    rng = random.Random(1)
    rows = []
    for number, deal in enumerate(text.splitlines()[1::2], 1_000_000):
        identity = str(uuid.UUID(int=rng.getrandbits(128))).encode()
        rows.append(row % {b"number": number, b"id": identity, b"deal": spell(deal)})
    return b"".join(rows)


def _table(header, row, spell=bytes):
    return header, partial(_rows, row, spell)


def _table_with_faults(every):
    header, write_rows = _table(b"deal,id\n", b"%(deal)s,%(id)s\n")
    return header, lambda text: write_rows(_with_faults(every, text))


def _table_with_empty_cells(every):
    header, write_rows = _table(b"deal,id\n", b"%(deal)s,%(id)s\n")

    def emptied(text):
        lines = text.split(b"\n")
        for at in range(2 * (every // 2) + 1, len(lines), 2 * every):
            lines[at] = b""
        return b"\n".join(lines)

    return header, lambda text: write_rows(emptied(text))


ASCII_GAPS = [b" ", b"  ", b"\t", b",", b", ", b";", b"\r\n"]
comma_and_space = partial(_after_each_card, b", ")

SPELLINGS = {
    "crlf": lambda text: text.replace(b"\n", b" \r\n"),
    "lower-case": bytes.lower,
    "commas": lambda text: text.replace(b" ", b","),
    "card-a-line": partial(_after_each_card, b"\n"),
    "joined": lambda text: re.sub(rb" (?=[OCEB])", b"", text),
    "comma-and-space": comma_and_space,
    "aligned": lambda text: re.sub(rb"\d+ [OCEB]", lambda card: card[0].rjust(4), text),
    "double-spaces": lambda text: text.replace(b" ", b"  "),
    "quoted-cards": lambda text: re.sub(rb"(\d+ [OCEB]) ?", rb'"\1",', text),
    "crlf-cards": partial(_after_each_card, b"\r\n"),
    "crlf-tens": lambda text: re.sub(rb"((?:\d+ [OCEB] ){9}\d+ [OCEB])\s", rb"\1\r\n", text),
    "padded-lines": lambda text: text.replace(b"\n", b"," * 80 + b"\r\n"),
    "random-ascii": partial(_at_random, ASCII_GAPS),
    "irregular": partial(_at_random, [*ASCII_GAPS, "\xa0".encode()]),
    # These decks have the canonical width, but the scanner cannot read them.
    "misleading": lambda text: text.replace(b"3 E", b"03E"),
    "shifted-spaces": lambda text: text.replace(b"3 E", b"3E "),
    "leading-zeros": lambda text: re.sub(rb"\b(\d [OCEB])", rb"0\1", text),
    "no-break-spaces": lambda text: text.replace(b" ", "\xa0".encode()),
    "thin-spaces": lambda text: text.replace(b" ", "\u2009".encode()),
    "comments": lambda text: text.replace(b"4\n", b"# dealt on 2026-01-02 at 03:04\n4\n"),
    "three-deal-inputs": partial(_in_inputs, 3, b""),
    "bom-inputs": partial(_in_inputs, 3, BOM),
    "titled-inputs": partial(_in_inputs, 3, "Caso número 7\n".encode()),
    "rare-faults": partial(_with_faults, 10_000),
    "frequent-faults": partial(_with_faults, 100),
    "only-faults": partial(_with_faults, 1),
}

# A table's header, and how its rows are written. Each messy one has a clean twin of its size.
STAMP = b"2026-01-02 03:04:05.678901"
TABLES = {
    "notes": _table(b"id,deal,note\n", b'%(number)d,%(deal)s,"seen at ' + STAMP + b'"\n'),
    "two-line-notes": _table(b"id,deal,note\n", b'%(number)d,%(deal)s,"seen at\n' + STAMP + b'"\n'),
    "loose-quotes": _table(b"id,deal,note\n", b'%(number)d,"%(deal)s" ,"seen" ' + STAMP + b"\n"),
    "uuids": _table(b"deal,id\n", b"%(deal)s,%(id)s\n"),
    "trailing-commas": _table(b"deal,id\n", b"%(deal)s,%(id)s,\n"),
    "blank-rows": _table(b"deal,id\n", b"%(deal)s,%(id)s\n ,\n"),
    "loose-cells": _table(b"deal,id\n", b'"%(deal)s",%(id)s\n', comma_and_space),
    "rare-bad-rows": _table_with_faults(10_000),
    "frequent-bad-rows": _table_with_faults(100),
    "empty-cells": _table_with_empty_cells(10),
    "repeated-headers": _table(b"deal,id\n", b"deal,id\n%(deal)s,%(id)s\n"),
    "utf-8-names": _table(b"deal,name\n", "%(deal)s,Begoña Núñez\n".encode()),
    "latin-1-names": _table(b"deal,name\n", "%(deal)s,Begoña Núñez\n".encode("latin-1")),
}
