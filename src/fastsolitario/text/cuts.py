"""Where a text of deals may be cut, so that each side can be judged without the other.

In legal text, a number from 1 to 4 that no suit follows is a suit count. The best cut is at one
that starts a line, unless the line before is a lone count: then it is a card that lost its suit.
Where no such line is near, any count will do. If that lies in a comment or in a bad deal, the
block before the cut is left unfinished, which shows.
"""

import re

from .notation import LINE_END, LONGEST_DEAL, Bytes, blanked
from .places import Cut

NEAR = 1 << 10  # bytes in which a line is looked for
WIDEST_SEPARATOR = 3  # bytes, of which a text may start with any

_COUNT = re.compile(rb"(?<=[^ ]) ++(?=([1-4]) ++(?![OCEBoceb])[!-~])")


def find_cut(text: Bytes) -> Cut | None:
    """Returns a cut near the start of a text, which may itself start anywhere."""
    for size in (NEAR, 2 * LONGEST_DEAL):
        start = bytes(text[:size])
        plain = blanked(start)
        fallback = None
        for gap in _COUNT.finditer(plain, WIDEST_SEPARATOR):
            cut = Cut(gap.end(), bool(LINE_END.search(start, *gap.span())))
            follows_count = plain[gap.start() - 2 : gap.start()] in (b" 1", b" 2", b" 3", b" 4")
            if cut.starts_line and not follows_count:
                return cut
            fallback = fallback or cut
        if fallback or len(text) <= size:
            return fallback
    return None
