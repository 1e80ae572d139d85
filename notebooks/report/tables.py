"""Rows of results as Markdown, LaTeX and CSV, with words in place of the code's names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from paralab.files.storage import Row
from paralab.study.names import SCORES, in_words
from paralab.study.views import cell

Rows = Sequence[Mapping[str, Any]]
_TEX = dict(zip("&%$#_{}", (r"\&", r"\%", r"\$", r"\#", r"\_", r"\{", r"\}"), strict=True))
_TEX |= {"−": "$-$", "–": "--", "×": r"$\times$", "`": "", "\\": r"\textbackslash{}"}
# A system's name in a claim. Those without an underscore may be ordinary words elsewhere.
_NAME = re.compile(r"\b\w+_\w+\b|\b\w+(?= − )|(?<= − )\w+|(?<= beats )\w+$")


def _scores_in_words(text: str) -> str:
    return re.sub(r"(?<![\w`])\w+", lambda found: SCORES.get(found[0], found[0]), text)


def _in_words(column: str, value: object) -> str:
    if not isinstance(value, str):
        return cell(value)
    if column in ("System", "Column"):
        return in_words(value)
    if column in ("Changes", "Stage"):  # names that a user types
        return value

    def quoted(found: re.Match[str]) -> str:
        return found[0] if (words := in_words(found[0])) == found[0] else f"“{words}”"

    return _NAME.sub(quoted, _scores_in_words(value))


def _lines(rows: Rows) -> list[list[str]]:
    """The header, and each row. A column with nothing in it is left out."""
    columns = list(
        {key: 0 for row in rows for key in row if any(r.get(key) is not None for r in rows)}
    )
    titles = (_scores_in_words(key).replace("_", " ") for key in columns)
    header = [title if "BLEU" in title[:9] else title[:1].upper() + title[1:] for title in titles]
    return [header, *([_in_words(key, row.get(key)) for key in columns] for row in rows)]


def markdown(rows: Rows, keys: bool = False) -> str:
    """With `keys`, a system's name in the stored files stands beside its name in words."""
    if not rows:
        return "*There is nothing to show.*"
    header, *body = _lines(rows)
    for line, row in zip(body, rows, strict=True):
        name = row.get("System") or row.get("Column")
        if keys and isinstance(name, str) and re.fullmatch(r"\w+", name) and name != in_words(name):
            line[line.index(in_words(name))] += f" (`{name}`)"
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *body))


def latex(rows: Rows, caption: str, label: str) -> str:
    """A float that needs the packages booktabs and graphicx."""
    escapes = str.maketrans(_TEX | {"“": "``", "”": "''"})
    header, *body = (
        " & ".join(c.translate(escapes) for c in line) + r" \\" for line in _lines(rows)
    )
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{caption.translate(escapes)}}}",
            rf"\label{{tab:{label.replace('_', '-')}}}",
            r"\resizebox{\textwidth}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(_lines(rows)[0])}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            "\\end{table*}\n",
        ]
    )


def flat(rows: Rows) -> Iterator[Row]:
    """For a spreadsheet: an estimate takes three columns, and a system has both its names."""
    for row in rows:
        found: Row = {}
        for key, value in row.items():
            if isinstance(value, dict):
                found |= {
                    key: value["value"],
                    f"{key}_low": value["low"],
                    f"{key}_high": value["high"],
                }
            else:
                found[key] = value
                if key in ("System", "Column"):
                    found["In words"] = in_words(value)
        yield found
