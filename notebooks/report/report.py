"""The stage `report`: every figure and table, from the saved results. It loads no model."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import blocks
import headlines
import records
from paralab.study.figures import draw
from paralab.study.params import SUITES
from paralab.study.pipelines import CITE, TABLES, figure_files, published
from paralab.study.runner import refresh_prose
from paralab.study.steps import Step, steps_of
from tables import markdown

_STATE = """\
# The state of every result

A result is current if its code, settings and models, and those of every stage before it, are
today's. `dvc repro` makes the others again. The findings are in [the manual](../docs/results.md).
"""
_TITLES = {
    "starter": "The starter study",
    "qqp": "Unsupervised paraphrasing of Quora questions",
    "paranmt": "Unsupervised paraphrasing of ParaNMT's statements",
    "experiments": "The experiments of Niu et al., and ours",
    "selective": "The experiments of Zhang et al. on selective paraphrasing, and ours",
    "judge": "The judge and the checker",
    "release": "The bundled model",
    "augmentation": "Enlarging a training set",
    "lab": "The labs' study",
}
_KEY = """\
The stage `report` writes this page. Brackets hold 95% intervals. The manual has
[the findings](../../docs/results.md), [the scores' definitions](../../docs/method.md#metrics) and
[the rules for a verdict](../../docs/experiments.md#verdicts). `Acceptable`, `Meaning kept` and
every reading are model-labelled."""


def _stage(section: str, name: str, step: Step, root: Path) -> Iterator[str]:
    """Under the question that its notebook asks."""
    first = json.loads((root / "notebooks" / f"{step.notebook}.ipynb").read_bytes())["cells"][0]
    yield f"## {name}"
    yield f"**{re.sub('^# ', '', ''.join(first['source']).splitlines()[0])}**"
    if not (record := records.states(root).get((section, name))):
        yield "This stage has not been run."
        return
    # Only a suite's executed notebooks are sure to be in git.
    executed, plain = f"../{section}/notebooks/{name}", f"../../notebooks/{step.notebook}"
    notebook = f"{executed if section in SUITES else plain}.ipynb"
    yield f"Size: {records.origin(record)}. [The notebook]({notebook}) has the method."
    for file in figure_files(section, name, step):
        yield f"![A figure of the stage {name}](../../{file})"
    for title, rows in record["tables"].items():
        yield f"### {name}: {title.replace('_', ' ')}\n\n{markdown(rows, keys=True)}"


def pages(root: Path) -> dict[Path, str]:
    """The text of every page that the report writes, whole or in part."""
    parts: dict[str, list[str]] = {}
    for (section, name), step in published(root).items():
        parts.setdefault(section, [f"# {_TITLES[section]}", _KEY])
        parts[section] += _stage(section, name, step, root)
    texts = {root / TABLES / f"{name}.md": "\n\n".join(own) + "\n" for name, own in parts.items()}
    texts[root / "results/report.md"] = f"{_STATE}\n{markdown([*records.overview(root)])}\n"
    return texts | {own: blocks.refreshed(own, root) for own in blocks.pages(root) if own.is_file()}


def write(sections: Iterable[str], root: Path) -> None:
    for section in sections:
        for name, step in steps_of(section, root).items():
            if step.writes and (root / "results" / step.writes[0]).is_file():
                draw(section, name, root)
        for name in refresh_prose(section, root):
            print(f"{section}: the code of {name} has changed; only a rerun can refresh its prose")
    for page, text in pages(root).items():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(text, encoding="utf-8", newline="\n")
    headlines.export(root / CITE, root)
