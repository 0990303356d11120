"""The form of an input that is one deal without its suit count, as `explain` takes."""

import re
from array import array

from ..backend.blocks import Cells, Text
from ..backend.results import Scan, Stop
from ..text.kinds import Kind
from ..text.notation import LONGEST_DEAL, Bytes
from ..text.places import Cut, Ending, Extent, Fault
from .forms import DealForm, Judged, Judging, Skipped
from .tasks import R


class LoneForm(DealForm[R]):
    """Reads all of the input as one cell. Whoever types it need only end the line."""

    def find_cut(self, text: Bytes) -> None:
        return None

    def judge(self, text: memoryview, ending: Ending, starts_line: bool) -> Judging[R]:
        if len(text) <= LONGEST_DEAL:
            starts, stops = (memoryview(array("q", [at])) for at in (0, len(text)))
            scan, result = self.job.run(Cells(text, starts, stops))
            is_whole = ending == Ending.END
            if self.is_typed and not is_whole:
                is_whole = not (scan.faults and self._may_go_on(bytes(text), scan.faults[0]))
            if not is_whole:
                return Cut(0, starts_line)
            if not scan.faults:
                yield Judged(scan, result)
                return None
            if self.is_typed or len(bytes(text).strip().splitlines()) == 1:
                yield Skipped(Scan(Extent(), (), Stop.FAULT, scan.faults[0]))
                return None
        # It may be many deals that all lack their counts, which is what the message then says.
        return (yield from super().judge(text, ending, starts_line))

    def _may_go_on(self, typed: bytes, fault: Fault) -> bool:
        """Whether more lines could make a deal of what is typed. An empty line gives up."""
        if fault.cause.kind == Kind.REPEATED or re.search(rb"\n\s*\n", typed):
            return False
        # Any cards that start a deal also start one of four suits.
        scan, _ = self.job.run(Text(b"4 " + typed, Ending.OPEN))
        return scan.stop == Stop.UNFINISHED and not scan.extent.deals
