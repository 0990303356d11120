"""Which files of a folder or an archive are inputs."""

import re
from collections import Counter

from ..errors import LeftOut, counted, printable
from .signatures import SUFFIXES

TABLES = ("*.csv", "*.tsv")
NOTABLE = (".txt", ".csv", ".zip", ".tar", *SUFFIXES)  # such a file may well hold deals


class Choice:
    """Learns the names in one folder or archive. The inputs are those of the `best` rank.

    A name's rank is that of the first group of patterns that it matches, or one more for none.
    """

    def __init__(self, glob: str | None = None, are_tables: bool = False) -> None:
        from fnmatch import translate

        self._glob = glob
        self._groups = [("*.in",), *[TABLES] * are_tables] if glob is None else [(glob,)]
        self._patterns = [re.compile("|".join(map(translate, one)), re.I) for one in self._groups]
        self._seen: Counter[int] = Counter()
        self._notable: Counter[int] = Counter()

    def rank(self, inner: str) -> int:
        name = inner if "/" in (self._glob or "") else inner.rpartition("/")[2]
        stem, dot, suffix = name.rpartition(".")
        plain = stem if dot + suffix.lower() in SUFFIXES else name
        for rank, pattern in enumerate(self._patterns):
            if pattern.match(plain) or pattern.match(name):
                return rank
        return len(self._patterns)

    def learn(self, inner: str) -> int:
        self._seen[rank := self.rank(inner)] += 1
        self._notable[rank] += inner.lower().endswith(NOTABLE)
        return rank

    @property
    def best(self) -> int | None:
        """None if there are no inputs."""
        best = min(self._seen, default=None)
        is_alone = self._glob is None and self._seen.total() == 1
        return best if best != len(self._groups) or is_alone else None

    @property
    def why_none(self) -> str:
        patterns = " or ".join(pattern for group in self._groups for pattern in group)
        others = f"found {self._seen.total() or 'no'} other files"
        if self._glob is not None:
            return f"expected {patterns} files, {others}"
        return f"expected {patterns} files, or just one file, {others}: try glob="

    def left_out(self, holder: str) -> LeftOut | None:
        if not (files := self._notable.total() - self._notable[self.best or 0]):
            return None
        found = f"{counted(files, 'file')} that may hold deals {'was' if files == 1 else 'were'}"
        return LeftOut(f"{printable(holder)}: {found} left out; to choose the inputs, try glob=")


def is_hidden(inner: str) -> bool:
    return bool(re.search(r"(^|/)(\.(?!\.?(/|$))|__MACOSX(/|$))", inner))
