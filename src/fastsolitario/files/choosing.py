"""Which files of a folder or an archive are inputs, and which choices are faults."""

import errno
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..errors import Advice, InputError, printable
from ..text.signatures import SUFFIXES
from .inputs import Input, Refused
from .names import member_name

TABLES = ("*.csv", "*.tsv", "*.parquet")
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tpxz", ".tzst")
TRY_GLOB = Advice("try glob=", "try --glob")


def as_patterns(glob: str | Sequence[str] | None) -> tuple[str, ...]:
    """Returns the patterns in what a user gives as `glob`: one, several, or None for none."""
    if glob is None:
        return ()
    patterns = tuple(glob) if isinstance(glob, Iterable) and not isinstance(glob, str) else (glob,)
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise TypeError(f"glob must be a str or a list of them, but is {glob!r}")
    if not patterns:
        raise ValueError("glob must have at least one pattern, or be None")
    return patterns


class Choice:
    """Learns the names in one folder or archive, and tells which of them are inputs.

    The patterns come in groups, the most wanted first. A name's *rank* is the place of the first
    group that it matches, or one past the last for none. The inputs are those of the `best` rank.

    globs: the user's patterns, which make the only group if there are any.
    holds_deals: tells by its contents whether a file looks like an input.
    """

    def __init__(
        self, globs: Sequence[str], are_tables: bool, holds_deals: Callable[[Input], bool]
    ) -> None:
        self._has_globs = bool(globs)
        self._groups = [_Group(globs or ["*.in"])]
        if are_tables and not globs:
            self._groups.append(_Group(TABLES))
        self._holder_suffixes = (*ARCHIVES, ".parquet") if are_tables else ARCHIVES
        self._holds_deals = holds_deals
        self._seen: Counter[int] = Counter()  # files, by rank

    def rank(self, inner: str) -> int:
        """Returns the rank of the file at that path in the folder or archive."""
        for rank, group in enumerate(self._groups):
            if group.matches(inner) or group.matches(_without_compression(inner)):
                return rank
        return len(self._groups)

    def learn(self, inner: str) -> int:
        """Counts a file, and returns its rank."""
        rank = self.rank(inner)
        self._seen[rank] += 1
        return rank

    @property
    def best(self) -> int | None:
        """The rank of the inputs, or None if there are none. A lone file needs no match."""
        best = min(self._seen, default=None)
        is_alone = not self._has_globs and self._seen.total() == 1
        if best == len(self._groups) and not is_alone:
            return None
        return best

    @property
    def why_none(self) -> str:
        """The reason to give if there are no inputs."""
        patterns = " or ".join(pattern for group in self._groups for pattern in group.patterns)
        others = f"found {self._seen.total() or 'no'} other files"
        if self._has_globs:
            return f"expected {patterns} files, {others}"
        return f"expected {patterns} files, or just one file, {others}: " + TRY_GLOB

    def divide(self, inners: Iterable[str], folder: str) -> tuple[list[str], list[str]]:
        """Learns all the paths in a folder. Returns those of its inputs, and the others.

        Raises `OSError`, about the folder of that name, if it has no inputs.
        """
        ranks = {inner: self.learn(inner) for inner in inners}
        best = self.best
        if best is None:
            raise IsADirectoryError(errno.EISDIR, self.why_none, folder)
        others = [inner for inner, rank in ranks.items() if rank != best]
        return [inner for inner, rank in ranks.items() if rank == best], others

    def refusal_to_leave_out(self, file: Input) -> Refused | None:
        """Returns the fault of leaving this file out, if it looks like an input.

        Whoever gives a pattern means to leave files out, so then there is none.
        """
        if self._has_globs:
            return None
        if _without_compression(file.name).lower().endswith(self._holder_suffixes):
            found = "this file may hold deals, but would be left out; name it separately, or"
        elif self._holds_deals(file):
            found = "this file holds deals, but would be left out for its name;"
        else:
            return None
        reason = f"{found} to choose the inputs, " + TRY_GLOB
        return Refused(InputError(reason, file.name), file.name, file.inner)


class Names:
    """The paths of the inputs in one folder or archive, which must not hold the same deals twice.

    holder: what messages call that folder or archive.
    twins: the inputs that differ from another only in compression, each with that other.
    """

    def __init__(self, holder: str, inners: Iterable[str] = ()) -> None:
        self.twins: dict[str, str] = {}
        self._holder = holder
        self._paths: set[str] = set()
        self._by_stem: dict[str, str] = {}
        for inner in inners:
            self.add(inner)

    def add(self, inner: str) -> None:
        """Takes one more. Raises `InputError` if it is there already, as after `tar -r`."""
        path = inner
        if "./" in inner or "//" in f"/{inner}":
            path = posixpath.normpath(f"/{inner}").lstrip("/")
        if path in self._paths:
            found = f"found {printable(path)} twice: unpack the archive, or make it anew"
            raise InputError(f"expected each name once, {found}", self._holder)
        self._paths.add(path)
        first = self._by_stem.setdefault(_without_compression(path), inner)
        if first != inner:
            self.twins.setdefault(first, inner)
            self.twins[inner] = first

    def refusals(self) -> Iterator[Refused]:
        """Yields the fault of each twin."""
        for inner, other in sorted(self.twins.items()):
            name = member_name(self._holder, inner)
            found = f"found {printable(other)} too: remove one of them"
            reason = f"expected one copy of {printable(inner)}, {found}"
            yield Refused(InputError(reason, name), name, inner)


class _Group:
    """Some patterns. One with a slash is matched with a file's path, any other with its name."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = patterns
        forms = [form for pattern in patterns for form in _forms_of(pattern)]
        self._for_names = _any_of([form for form in forms if "/" not in form])
        self._for_paths = _any_of([form for form in forms if "/" in form])

    def matches(self, inner: str) -> bool:
        if self._for_names and self._for_names.match(inner.rpartition("/")[2]):
            return True
        return bool(self._for_paths and self._for_paths.match(inner))


def _forms_of(pattern: str) -> set[str]:
    """The pattern with and without each `**/`, which `fnmatch` takes for at least one folder."""
    *folders, name = pattern.split("/")
    starts = {""}
    for folder in folders:
        longer = {f"{start}{folder}/" for start in starts}
        starts = starts | longer if folder == "**" else longer
    return {start + name for start in starts}


def _any_of(patterns: list[str]) -> re.Pattern[str] | None:
    from fnmatch import translate

    if not patterns:
        return None
    # Shells take [^a] for [!a], where fnmatch takes it for a caret or an a.
    as_in_shells = (re.sub(r"\[\^(.[^]]*)\]|\[!?.[^]]*\]", _negated, one) for one in patterns)
    return re.compile("|".join(map(translate, as_in_shells)), re.IGNORECASE)


def _negated(brackets: re.Match[str]) -> str:
    return f"[!{brackets[1]}]" if brackets[1] else brackets[0]


def _without_compression(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return stem if dot + suffix.lower() in SUFFIXES else name


def is_hidden(inner: str) -> bool:
    """Whether the path is one that tools keep to themselves. That of a folder ends in a slash.

    Such a path has a part that starts with a dot, or the folder that macOS adds to zips, or the
    one in which Spark keeps unfinished copies.
    """
    if "/_temporary/" in f"/{inner}":
        return True
    for part in inner.split("/"):
        if part == "__MACOSX" or (part.startswith(".") and part not in (".", "..")):
            return True
    return False
