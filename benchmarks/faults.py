"""What a fault costs under --rejects, beside what one costs DuckDB's `store_rejects`.

Each cost is the CPU time on one thread beyond that of a clean input, shared among the faults.
"""

import time
from statistics import median
from typing import NamedTuple

import messy
from programs import WORK

FAULTS = 100_000  # in an input at the usual size: enough for them to take most of the time


class Faults(NamedTuple):
    kind: str  # of input
    every: int  # one deal in so many is bad
    is_table: bool = False

    def commands(self, size):
        """The input, and the commands for it and for its clean twin."""
        clean, options = ("uuids", messy.TABLE) if self.is_table else ("four", "")
        mess = messy.Mess(self.kind, 0, clean, options, has_faults=True)
        return mess.commands(max(min(size, messy.SIZE, 174 * FAULTS * self.every), 1000))


CASES = {
    "an empty cell in ten": Faults("empty-cells", 10, is_table=True),
    "one bad deal in 100": Faults("frequent-faults", 100),
    "one bad row in 100": Faults("frequent-bad-rows", 100, is_table=True),
    "nothing but bad deals": Faults("only-faults", 1),
}
IN_THE_GATE = ["an empty cell in ten", "nothing but bad deals"]


def our_cost(case, size=messy.SIZE):
    """Returns the seconds that each fault takes."""
    made, faulty, clean = case.commands(size)
    return _extra(messy.cpu_seconds, faulty, clean) / (made.deals // case.every)


def duckdb_cost(case, size=messy.SIZE):
    """Returns the same for a table with as many rows, where a bad row has a word for its number."""
    import duckdb

    rows = case.commands(size)[0].deals

    def write(name, bad):
        cells = (bad if row % case.every == 0 else b"7" for row in range(rows))
        with open(WORK / name, "wb") as file:
            file.writelines(b"%d,%s\n" % row for row in enumerate(cells))
        return WORK / name

    def cpu_seconds(path):
        options = "columns = {id: INT, n: INT}, auto_detect = false, store_rejects = true"
        with duckdb.connect(config={"threads": 1}) as database:
            start = time.process_time()
            database.execute(f"SELECT sum(n) FROM read_csv(?, {options})", [str(path)]).fetchall()
            database.table("reject_errors").write_csv(str(WORK / "rejects.csv"))
            return time.process_time() - start

    faulty, clean = write("faulty-numbers.csv", b"x"), write("numbers.csv", b"7")
    return _extra(cpu_seconds, faulty, clean) / max(rows // case.every, 1)


def _extra(measure, faulty, clean, rounds=2):
    """The median difference in some rounds of A B B A."""
    times = [list(map(measure, (clean, faulty, faulty, clean))) for _ in range(rounds)]
    return median(b + c - a - d for a, b, c, d in times) / 2
