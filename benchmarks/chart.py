"""A bar chart of deals a second, as text."""

from typing import NamedTuple

WIDTH = 40


class Bar(NamedTuple):
    name: str
    deals: int
    seconds: float

    @property
    def rate(self):
        return self.deals / self.seconds


def draw(bars):
    """The fastest comes first. One that had only a part of the input says so."""
    bars = sorted(bars, key=lambda bar: -bar.rate)
    most, indent = max(bar.deals for bar in bars), max(len(bar.name) for bar in bars)
    lines = [f"{'':<{indent}}  deals a second, on {most:,} deals"]
    for bar in bars:
        length = "█" * round(WIDTH * bar.rate / bars[0].rate) or "▏"
        part = f" on the first {bar.deals:,}" if bar.deals < most else ""
        lines.append(f"{bar.name:<{indent}}  {rounded(bar.rate):>10}  {length}{part}")
    return "\n".join(lines)


def rounded(rate):
    """To three figures, which is more than the noise allows."""
    return f"{float(f'{rate:.3g}'):,.0f}"
