"""The form of an input that is one deal without its suit count, as `explain` takes."""

from array import array

from ..backend.blocks import Cells
from ..backend.results import Scan, Stop
from ..text.notation import LONGEST_DEAL, Bytes
from ..text.places import Cut, Ending, Extent
from .forms import DealForm, Judged, Judging, Passed
from .tasks import R


class LoneForm(DealForm[R]):
    """Reads all of the input as one cell. Whoever types it need only end the line."""

    def find_cut(self, text: Bytes) -> None:
        return None

    def judge(self, text: memoryview, ending: Ending, starts_line: bool) -> Judging[R]:
        if len(text) <= LONGEST_DEAL:
            starts, stops = (memoryview(array("q", [at])) for at in (0, len(text)))
            scan, result = self.job.run(Cells(text, starts, stops))
            if not scan.faults and (ending == Ending.END or self.is_typed):
                yield Judged(scan, result)
                return None
            if ending != Ending.END:
                return Cut(0, starts_line)
            if len(bytes(text).strip().splitlines()) == 1:
                yield Passed(Scan(Extent(), (), Stop.FAULT, scan.faults[0]))
                return None
        # It may be many deals that all lack their counts, which is what the message then says.
        return (yield from super().judge(text, ending, starts_line))
