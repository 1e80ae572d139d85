"""Small displays for the notebooks' `view` cells. No result depends on them."""

import html
import inspect
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from IPython.display import HTML, Image, Markdown
from matplotlib.figure import Figure

from paralab.highlight import to_html
from paralab.study import figures
from paralab.study.tables import cell


def code_of(thing: Any) -> Markdown:
    """A function's source, straight from the library."""
    return Markdown(f"```python\n{inspect.getsource(thing)}```")


def table(rows: Iterable[Mapping[str, object]], against: str | None = None) -> HTML:
    """Rows in full. With `against`, words that differ from that column are marked."""
    rows, lines = list(rows), []
    for row in rows:
        shown = (
            f"{value:.3g}" if isinstance(value, float) else str(value) for value in row.values()
        )
        cells = (
            to_html(str(row[against]) if against and isinstance(value, str) else text, text)
            for value, text in zip(row.values(), shown, strict=True)
        )
        lines.append("".join(f'<td style="text-align:left">{cell}</td>' for cell in cells))
    header = "".join(
        f'<th style="text-align:left">{html.escape(n)}</th>' for n in (rows[0] if rows else ())
    )
    return HTML(f"<table>{''.join(f'<tr>{line}</tr>' for line in [header, *lines])}</table>")


def result(rows: Iterable[Mapping[str, object]]) -> HTML:
    """A table of an experiment, as the docs show it."""
    return table({key: cell(value) for key, value in row.items()} for row in rows)


def picture(figure: Figure) -> Image:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=80)
    return Image(png.getvalue())


def histogram(values: Sequence[float], label: str, counted: str = "sentences") -> Image:
    with sns.axes_style("whitegrid"):
        figure = Figure(figsize=(6, 2.6), layout="constrained")
        ax = figure.subplots()
    whole = all(isinstance(value, int) for value in values)
    sns.histplot(list(values), discrete=whole, color=sns.color_palette("colorblind")[0], ax=ax)
    ax.set(xlabel=label, ylabel=counted)
    return picture(figure)


def loss_curve(stage: str, losses: Sequence[float]) -> Image:
    curve = pd.DataFrame({"stage": stage, "step": range(1, len(losses) + 1), "loss": losses})
    return picture(figures.losses(curve))
