"""What messy input costs: its CPU time on one thread, over that of the same deals in clean form."""

from statistics import median
from typing import NamedTuple

import inputs
from programs import FAST, WORK, run

SIZE = 174 * 2_000_000
TABLE, JOINED = "--column deal", "--concatenated"


class Mess(NamedTuple):
    kind: str  # of input
    most: float  # the ratio that is aimed for
    clean: str = "four"  # the kind that it is compared with
    options: str = ""
    has_faults: bool = False

    def commands(self, size):
        """The input, and the commands for it and for its clean twin."""
        made, clean = inputs.make(self.kind, size), inputs.make(self.clean, size)
        clean_options = "" if self.clean == "four" else self.options.replace(JOINED, "")
        judge = f"{FAST} -q -j 1"
        ours = f"{judge} {self.options} {made.name}"
        if self.has_faults:
            ours += " --rejects rejects.csv 2> /dev/null; test $? -le 1"
        return made, ours, f"{judge} {clean_options} {clean.name}"

    def allowance(self, size):
        """A file of over twice the clean one's size is compared byte for byte."""
        paths = (WORK / inputs.make(kind, size).name for kind in (self.kind, self.clean))
        messy, clean = (path.stat().st_size for path in paths)
        return messy / clean if messy > 2 * clean else 1


MESSES = {
    "a comma and a space": Mess("comma-and-space", 2),
    "aligned columns": Mess("aligned", 2),
    "double spaces": Mess("double-spaces", 2),
    "a quoted cell for each card": Mess("quoted-cards", 2),
    "CRLF after each card": Mess("crlf-cards", 2),
    "CRLF after each ten": Mess("crlf-tens", 2),
    "lines padded with commas": Mess("padded-lines", 2),
    "a misplaced space": Mess("shifted-spaces", 2),
    "separators at random": Mess("random-ascii", 2),
    "leading zeros": Mess("leading-zeros", 10),
    "no-break spaces": Mess("no-break-spaces", 10),
    "thin spaces": Mess("thin-spaces", 10),
    "a comment before each deal": Mess("comments", 10),
    "UTF-16": Mess("utf-16", 10),
    "joined inputs of three deals": Mess("three-deal-inputs", 3, options=JOINED),
    "joined inputs with a BOM each": Mess("bom-inputs", 3, options=JOINED),
    "joined inputs with a title each": Mess("titled-inputs", 10, options=JOINED),
    "a table with a comma and a space": Mess("loose-cells", 2, "uuids", TABLE),
    "a table with notes of two lines": Mess("two-line-notes", 3, "notes", TABLE),
    "a table with loose quotes": Mess("loose-quotes", 3, "notes", TABLE),
    "a table with trailing commas": Mess("trailing-commas", 3, "uuids", TABLE),
    "a table with blank rows": Mess("blank-rows", 3, "uuids", TABLE),
    "a header before each row": Mess("repeated-headers", 3, "uuids", f"{TABLE} {JOINED}"),
    "--keep of Latin-1": Mess("latin-1-names", 2, "utf-8-names", f"{TABLE} --keep name"),
}
IN_BULK = {
    "files of 500 deals": Mess("small-files", 2.5),
    "a clean table": Mess("uuids", 3, options=TABLE),
    "a clean table, with --keep": Mess("uuids", 3, options=f"{TABLE} --keep id"),
}
RARE_FAULTS = {
    "one bad deal in 10,000": Mess("rare-faults", 1.1, has_faults=True),
    "one bad row in 10,000": Mess("rare-bad-rows", 1.1, "uuids", TABLE, has_faults=True),
}
IN_THE_GATE = {
    name: (MESSES | IN_BULK | RARE_FAULTS)[name]
    for name in (
        "a comma and a space",
        "separators at random",
        "joined inputs with a BOM each",
        "a table with notes of two lines",
        "files of 500 deals",
        "a clean table, with --keep",
        "one bad deal in 10,000",
    )
}


def cpu_seconds(command):
    import resource

    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost(mess, size=SIZE, rounds=3):
    """The median ratio in some rounds of A B B A."""
    _, messy, clean = mess.commands(size)
    times = [list(map(cpu_seconds, (clean, messy, messy, clean))) for _ in range(rounds)]
    return median((b + c) / (a + d) for a, b, c, d in times) / mess.allowance(size)
