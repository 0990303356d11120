"""Draws a statistics summary as an image."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING

from ..errors import MissingExtra, UsageError, counted
from .charts import interval, rate
from .summary import Summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.container import BarContainer
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

WIDEST_LINEAR_RANGE = 100  # past this ratio of the tallest bar to the wins', they would not show
WIN_COLOUR = "tab:green"


def figure_of(summary: Summary) -> Figure:
    """Returns a figure with a row for each suit count: its cards placed, and its passes."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra.needed_for("a plot", "plot") from None
    rows = summary["suits"]
    figure = Figure(figsize=(10, 0.5 + 2.4 * len(rows)), layout="constrained")
    figure.suptitle(_title(summary), usetex=False)
    for place, (suits, row) in enumerate(rows.items()):
        left = figure.add_subplot(len(rows), 2, 2 * place + 1)
        right = figure.add_subplot(len(rows), 2, 2 * place + 2)
        wins_are_rare = 0 < WIDEST_LINEAR_RANGE * row["wins"] < max(row["placed"])
        bars = _draw(left, "cards placed", row["placed"], row["deals"], log=wins_are_rare)
        _mark_wins(left, bars[-1])
        _draw(right, "passes", row["passes"], row["deals"], log=False)
        title = f"{counted(int(suits), 'suit')}: {rate(row)} won (95% interval: {interval(row)})"
        left.set_title(title, loc="left", fontsize="medium", usetex=False)
    return figure


def _title(summary: Summary) -> str:
    title = f"Solitario: {counted(summary['deals'], 'deal')}, {summary['wins']:,} won"
    rules = summary["rules"]
    if not rules:
        return title
    limit = f"at most {counted(rules['passes'], 'pass')}" if rules["passes"] else "any passes"
    return f"{title} (draw {rules['draw']}, {rules['ranks']} ranks, {limit})"


def _draw(axes: Axes, label: str, counts: list[int], deals: int, log: bool) -> BarContainer:
    """Draws one histogram as shares of the deals, and returns its bars."""
    from matplotlib.ticker import MaxNLocator, NullFormatter

    bars = axes.bar(range(len(counts)), [count / deals for count in counts], log=log)
    axes.set(xlabel=label, ylabel="share of deals")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(_tick_label)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    return bars


def _mark_wins(axes: Axes, bar: Rectangle) -> None:
    """Gives the bar of the games that placed every card its own colour, and a label on top."""
    bar.set_color(WIN_COLOUR)
    axes.annotate(
        "won",
        (bar.get_center()[0], bar.get_height()),
        xytext=(0, 2),
        textcoords="offset points",
        ha="center",
        va="bottom",
        color=WIN_COLOUR,
        usetex=False,
    )
    axes.margins(y=0.15)  # room for the label, should this be the tallest bar


def _tick_label(share: float, _position: object) -> str:
    """Returns a percentage with no exponent and no trailing zeros."""
    digits = f"{100 * share:.12f}".rstrip("0").rstrip(".")
    return f"{digits}%"


def image_format(path: str) -> str:
    """Returns the format that a file's name asks for, such as "png", or raises `UsageError`."""
    # No window is opened, and a backend that Jupyter names there may not be installed here.
    chosen = os.environ.pop("MPLBACKEND", None)
    try:
        from matplotlib.backend_bases import FigureCanvasBase
    except ImportError:
        raise MissingExtra.needed_for("a plot", "plot") from None
    finally:
        if chosen is not None:
            os.environ["MPLBACKEND"] = chosen
    _, suffix = os.path.splitext(path)
    kind = suffix.removeprefix(".").lower()
    if kind not in FigureCanvasBase.get_supported_filetypes() or kind == "pgf":  # pgf needs LaTeX
        raise UsageError(f"{path}: expected an image name ending in .png, .svg, .pdf or the like")
    return kind


def image_of(summary: Summary, kind: str) -> bytes:
    """Returns the summary's figure as the contents of a file in that format."""
    import matplotlib

    image = io.BytesIO()
    with matplotlib.rc_context({"text.usetex": False}):  # LaTeX may be absent, and trips on a %
        figure_of(summary).savefig(image, format=kind)
    return image.getvalue()
