"""Draws a statistics summary as text or as an image."""

import io
import os
from itertools import zip_longest

from ..aliases import Any
from ..errors import MissingExtra, UsageError, counted

BAR_WIDTH = 18
HISTOGRAMS = {"placed": "cards placed", "passes": "passes"}


def tabulate(summary: dict[str, Any]) -> str:
    """Plain text: Rich takes longer to import than a million deals take to count."""
    lines = ["{:>5} {:>17} {:>16} {:>9}   {}".format(*row).rstrip() for row in _table(summary)]
    for suits, row in summary["suits"].items():
        lines += ["", counted(int(suits), "suit")]
        sides = zip_longest(*(_bars(row[key], key) for key in HISTOGRAMS), fillvalue="")
        lines += [f"{left:<40}{right}".rstrip() for left, right in sides]
    return "\n".join(lines)


def to_html(summary: dict[str, Any]) -> str:
    rows = (
        "".join(f"<{tag}>{cell}</{tag}>" for cell in row)
        for row, tag in zip_longest(_table(summary), ["th"], fillvalue="td")
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _table(summary: dict[str, Any]) -> list[list[str]]:
    rows = {**summary["suits"], **({} if len(summary["suits"]) == 1 else {"all": summary})}
    table = [["suits", "deals", "wins", "rate", "95% interval"]]
    for name, row in rows.items():
        rate = [f"{row['rate']:.3%}", _interval(row)] if row["deals"] else ["-", ""]
        table.append([name, f"{row['deals']:,}", f"{row['wins']:,}", *rate])
    return table


def _bars(counts: list[int], key: str) -> list[str]:
    first = next(value for value, count in enumerate(counts) if count)
    return [f"{key:>6} {'deals':>13}"] + [
        f"{value:>6} {count:>13,} {'#' * round(BAR_WIDTH * count / max(counts))}"
        for value, count in enumerate(counts[first:], first)
    ]


def _interval(row: dict[str, Any]) -> str:
    return "{:.3%} to {:.3%}".format(*row["interval"])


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


def plot(summary: dict[str, Any], kind: str) -> bytes:
    import matplotlib

    with matplotlib.rc_context({"text.usetex": False}):  # LaTeX may be absent, and trips on a %
        return _draw(summary, kind)


def _draw(summary: dict[str, Any], kind: str) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    rows = summary["suits"]
    figure = Figure(figsize=(10, 0.5 + 2.4 * len(rows)), layout="constrained")
    figure.suptitle(f"Solitario: {counted(summary['deals'], 'deal')}, {summary['wins']:,} won")
    for place, (suits, row) in enumerate(rows.items()):
        for side, (key, label) in enumerate(HISTOGRAMS.items()):
            axes = figure.add_subplot(len(rows), 2, 2 * place + side + 1)
            bars = axes.bar(range(len(row[key])), [count / row["deals"] for count in row[key]])
            axes.set(xlabel=label, ylabel="share of deals")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.spines[["top", "right"]].set_visible(False)
            if key == "placed":
                bars[-1].set_color("tab:green")
                title = f"{counted(int(suits), 'suit')}: {row['rate']:.2%} won ({_interval(row)})"
                axes.set_title(title, loc="left", fontsize="medium")
    image = io.BytesIO()
    figure.savefig(image, format=kind)
    return image.getvalue()
