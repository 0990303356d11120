"""Draws a statistics summary as an image."""

import io
import os

from ..aliases import Any
from ..errors import MissingExtra, UsageError, counted
from .charts import HISTOGRAMS, interval, percent

WIDEST_LINEAR_RANGE = 100  # past this ratio of the tallest bar to the wins', they would not show


def figure_of(summary: dict[str, Any]) -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtra.needed_for("a plot", "plot") from None
    rows = summary["suits"]
    figure = Figure(figsize=(10, 0.5 + 2.4 * len(rows)), layout="constrained")
    title = f"Solitario: {counted(summary['deals'], 'deal')}, {summary['wins']:,} won"
    if rules := summary["rules"]:
        limit = f"at most {counted(rules['passes'], 'pass')}" if rules["passes"] else "any passes"
        title += f" (draw {rules['draw']}, {rules['ranks']} ranks, {limit})"
    figure.suptitle(title, usetex=False)
    for place, (suits, row) in enumerate(rows.items()):
        placed, passes = (figure.add_subplot(len(rows), 2, 2 * place + side) for side in (1, 2))
        is_rare = 0 < WIDEST_LINEAR_RANGE * row["wins"] < max(row["placed"])
        _draw(placed, row, "placed", is_rare)[-1].set_color("tab:green")
        _draw(passes, row, "passes", log=False)
        title = f"{counted(int(suits), 'suit')}: {percent(row['rate'])} won ({interval(row)})"
        placed.set_title(title, loc="left", fontsize="medium", usetex=False)
    return figure


def _draw(axes: Any, row: dict[str, Any], key: str, log: bool) -> Any:
    from matplotlib.ticker import MaxNLocator, NullFormatter

    bars = axes.bar(range(len(row[key])), [count / row["deals"] for count in row[key]], log=log)
    axes.set(xlabel=HISTOGRAMS[key], ylabel="share of deals")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(
        lambda share, _: f"{100 * share:.12f}".rstrip("0").rstrip(".") + "%"
    )
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    return bars


def image_format(path: str) -> str:
    # No window is opened, and a backend that Jupyter names there may not be installed here.
    chosen = os.environ.pop("MPLBACKEND", None)
    try:
        from matplotlib.backend_bases import FigureCanvasBase
    except ImportError:
        raise MissingExtra.needed_for("a plot", "plot") from None
    finally:
        os.environ.update({} if chosen is None else {"MPLBACKEND": chosen})
    kind = os.path.splitext(path)[1][1:].lower()
    if kind not in FigureCanvasBase.get_supported_filetypes() or kind == "pgf":  # pgf needs LaTeX
        raise UsageError(f"{path}: expected an image name ending in .png, .svg, .pdf or the like")
    return kind


def image_of(summary: dict[str, Any], kind: str) -> bytes:
    import matplotlib

    with matplotlib.rc_context({"text.usetex": False}):  # LaTeX may be absent, and trips on a %
        figure_of(summary).savefig(image := io.BytesIO(), format=kind)
    return image.getvalue()
