"""An `Inspection`, drawn. Each view is static, so it reads the same in an executed notebook.

GitHub drops colours from tables, so nothing is told by colour alone.
"""

import html
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from IPython.display import HTML, SVG

from paralab.explore.inspection import START, Inspection, Option, Step
from paralab.scorers.choice import SURE
from paralab.study import views
from paralab.text.highlight import to_html

ACTIVE, IDLE, KEPT = "#d55e00", "#949494", "#cfe8f7"  # vermilion, grey and light blue
LETTER, GAP, ROW, MARGIN = 8.4, 14, 58, 80  # pixels
WIDTH = 900  # a longer sentence goes on in a further line
KEY = (
    "<p><small><b>Key.</b> <mark>Marked</mark>: a word that the source does not have at that "
    "place. <del>Struck out</del>: a token that was blocked. <b>Bold</b>: the token that was "
    "written. A blue button with a lock, or a token shaded blue: part of a span, which stays "
    "unchanged. An orange arc with a cross: an active block. The scores run from 0 to 100: "
    "BERTScore is likeness in meaning, self-BLEU is shared wording, and <i>same meaning</i> and "
    "<i>well-formed</i> are the checker's confidence.</small></p>"
)


def summary(found: Inspection, faithful: bool = False) -> HTML:
    """The winner, beside what the model writes unblocked. With `faithful`, the checker's view."""
    best = found.candidates[0] if found.candidates else None
    texts = (best.text if best else "", found.unblocked)
    row = [f"<big>{to_html(found.source, text)}</big>" if text else "none" for text in texts]
    if not best:
        said = "Every beam copied the source. Raise <i>p</i>."
    elif not faithful:
        said = "This ranker does not ask the checker."
    elif doubts := best.verdict.doubts(SURE):
        said = f"The checker has doubts about the winner: {' and '.join(doubts)}."
    else:
        said = "The checker finds that the winner means the same, and reads well."
    return HTML(f"{views.grid(['The winning paraphrase', 'With no blocking'], [row])}<p>{said}</p>")


def dictionaries(found: Inspection, draws: Sequence[int] | None = None) -> SVG:
    """An arc for each entry of the full dictionary, crossed where it is active."""
    tokens = [START, *found.tokens]
    widths = [LETTER * _columns(token) + GAP for token in tokens]
    rows = [("full", [False] * len(found.full))]
    rows += [(f"draw {i + 1}", found.draws[i].entries) for i in draws or range(len(found.draws))]
    parts, y = [], 0
    for label, active in rows:
        parts.append(f'<text x="4" y="{y + 46}" font-weight="bold">{label}</text>')
        for line in _lines(widths):
            lefts = list(accumulate((widths[i] for i in line), initial=float(MARGIN)))
            for place, i in enumerate(line):
                middle = lefts[place] + widths[i] / 2
                text, kept = (tokens[i], found.protected[i - 1]) if place else ("↪", False)
                parts.append(_token(text if i else START, middle, y + 46, kept))
                if place and found.full[i - 1]:
                    before = lefts[place - 1] + widths[i - 1] / 2
                    parts.append(_arc(before + 4, middle - 4, y + 30, active[i - 1]))
            y += ROW
    key = "arc: an entry · crossed: active, so its word may not come next · shaded: a span"
    key += " · ↪: the line above goes on" * (len(_lines(widths)) > 1)
    parts.append(f'<text x="4" y="{y + 16}" font-size="12" fill="#555">{key}</text>')
    width = round(max(620, MARGIN + max(sum(widths[i] for i in line) for line in _lines(widths))))
    return SVG(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y + 26}" '
        f'viewBox="0 0 {width} {y + 26}" font-family="monospace" font-size="14" role="img">'
        f'<title>Block dictionaries</title><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(parts)}</svg>"
    )


def _columns(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _lines(widths: Sequence[float]) -> list[list[int]]:
    """Each line opens with a place for the last token of the one before, where its arc begins."""
    lines = [[0]]
    for i in range(1, len(widths)):
        if len(lines[-1]) > 1 and MARGIN + sum(widths[k] for k in (*lines[-1], i)) > WIDTH:
            lines.append([i - 1])
        lines[-1].append(i)
    return lines


def _token(text: str, x: float, y: float, protected: bool) -> str:
    half = (LETTER * _columns(text) + GAP) / 2
    box = f'x="{x - half:.0f}" y="{y - 14}" width="{2 * half + 1:.0f}" height="20"'
    shade = f'<rect {box} fill="{KEPT}"/>'
    shown = html.escape("".join(c if c.isprintable() else "\ufffd" for c in text))
    return shade * protected + f'<text x="{x:.0f}" y="{y}" text-anchor="middle">{shown}</text>'


def _arc(left: float, right: float, y: float, active: bool) -> str:
    x, colour = (left + right) / 2, ACTIVE if active else IDLE
    path = f"M{left:.0f} {y} Q{x:.0f} {y - 32} {right:.0f} {y} m-7 -2 l7 2 l0 -7"
    path += f" M{x - 5:.0f} {y - 21} l10 10 m0 -10 l-10 10" * active
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{1 + active}"/>'


def steps(found: Inspection, draw: int = 0) -> HTML:
    """How one dictionary's best beam was written. Blocked tokens are struck out."""
    own = found.draws[draw]
    if not own.steps:
        return HTML("<p>Under this dictionary, no beam could write every span.</p>")
    rows = (
        [_text(step.before), " &ensp; ".join(map(_option, step.options)), _text(_reason(step))]
        for step in own.steps
    )
    header = ["After", "The likeliest tokens (bold: chosen)", "What happened"]
    return HTML(f"<p>{to_html(found.source, own.text)}</p>{views.grid(header, rows)}")


def _text(text: str) -> str:
    return to_html(text, text)


def _option(option: Option) -> str:
    share = (
        f"{round(100 * option.probability, 2):.3g}%" if option.probability >= 1e-4 else "&lt;0.01%"
    )
    text = f"{_text(option.text)} <small>{share}</small>"
    return f"<del>{text}</del>" if option.blocked else f"<b>{text}</b>" if option.chosen else text


def _reason(step: Step) -> str:
    place = next(i for i, option in enumerate(step.options) if option.chosen)
    passed, chosen = step.options[:place], step.options[place].text
    if step.in_span:
        return "part of a span"
    if blocked := [option.text for option in passed if option.blocked]:
        return f"“{chosen}” took the place of “{blocked[0]}”, which was blocked"
    return "the search preferred what follows from it" if passed else ""


def candidates(found: Inspection, faithful: bool = False) -> HTML:
    """Best first, with changed words marked. Pass `faithful` if that ranker scored them."""
    if not found.candidates:
        return HTML("<p>Every beam copied the source. Raise <i>p</i>.</p>")
    rows = []
    for one in found.candidates:
        row: dict[str, object] = {"candidate": one.text, "score": 100 * one.score}
        row |= {"BERTScore": 100 * one.bertscore, "self-BLEU": 100 * one.self_bleu}
        if faithful:
            meaning, form = one.verdict
            row |= {"same meaning": 100 * meaning, "well-formed": 100 * form}
        rows.append(
            [to_html(found.source, one.text)]
            + [f"{v:.1f}" if isinstance(v, float) else _text(str(v)) for v in [*row.values()][1:]]
        )
    return HTML(views.grid(list(row), rows))
