"""The tables that a paper would cite, each with the caveats that must go wherever it goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import records
import tables
from paralab.files.storage import Row, write_table
from paralab.study import figures
from paralab.study.steps import step_of

_RANKED = (
    "A model's output is the best of ten candidates by BERT-iBLEU, the very score that is shown, "
    "unless its row names another ranker or none. Acceptable is the per cent that a model judges "
    "to keep the meaning in good English, and a lower self-BLEU means more change. The faithful "
    "ranker asks a relative of that model, which probably flatters its row."
)
_SEEDS = "A difference between two trained models counts only if it exceeds the seeds' range."


@dataclass(frozen=True)
class Headline:
    key: records.Key
    table: str
    caption: str
    rows: Sequence[str] = ()  # by their first cell; all of them, if none is named
    without: Sequence[str] = ()  # columns

    def record(self, root: Path) -> Row | None:
        """Its stage's record, if that has been run with settings under which it has the table."""
        record = records.states(root).get(self.key)
        return record if record and self.table in record["tables"] else None

    def select(self, record: Row) -> list[Row]:
        rows = record["tables"][self.table]
        chosen = (row for row in rows if not self.rows or next(iter(row.values())) in self.rows)
        return [{key: row[key] for key in row if key not in self.without} for row in chosen]

    def full_caption(self, record: Row) -> str:
        return f"{self.caption} Brackets hold 95% intervals. Size: {records.origin(record)}."


_OURS = ("reference", "ta", "ta_ss", "ta_ss_nucleus", "ta_ss_db", "ta_ss_db_faithful")
_RIVALS = "supervised corrupt_lm paper_recipe ta_ss_db_unranked ta_ss_db filtered_faithful"
HEADLINES = {
    "qqp": Headline(
        ("qqp", "evaluate"), "scores", f"Paraphrasing Quora questions. {_RANKED}", _OURS
    ),
    "rivals": Headline(
        ("experiments", "headline"),
        "scores",
        f"The method and its rivals. {_RANKED} The paper has another split and another model.",
        _RIVALS.split(),
    ),
    "paranmt": Headline(
        ("paranmt", "evaluate"),
        "scores",
        f"Paraphrasing ParaNMT's statements. {_RANKED}",
        _OURS,
    ),
    "steps": Headline(
        ("experiments", "seeds"),
        "claims",
        f"What each step of the method adds, with t5-small on Quora questions. {_SEEDS}",
        without=["Test"],
    ),
    "decoder_only": Headline(
        ("experiments", "decoder_only"), "scores", f"A language model on Quora questions. {_RANKED}"
    ),
    "spans": Headline(
        ("selective", "table"),
        "tags",
        "T% is the per cent of tagged names that a t5-small keeps by itself; the paper's model is "
        "mBART. A copy of the source keeps them all, so read T% beside the copies.",
        [f"{corpus}_ner" for corpus in ("mscoco", "comqa", "parabank", "qqp", "atec")],
        ["Tagged pairs", "tags_kept_constrained"],
    ),
    "practice": Headline(
        ("selective", "mscoco"),
        "practice",
        "MSCOCO's NER column, with and without made-up names in its training pairs. The sources "
        "are every caption with a name in the test sources' images; intervals draw whole images.",
    ),
    "tags": Headline(
        ("selective", "table"),
        "tally",
        f"How many of the tagged columns of the paper's table 1 bear out each claim. {_SEEDS}",
    ),
    "augmentation": Headline(
        ("augmentation", "evaluate"),
        "claims",
        "The lead of paralab's paraphrases over the best other way to add rows, in points of "
        "accuracy, or of F1 for slots. A lead counts only if it exceeds its range over the draws.",
    ),
}


def in_markdown(name: str, root: Path) -> str:
    headline = HEADLINES[name]
    if not (record := headline.record(root)):
        return "*The stage `{1}` of `{0}` has not written this table.*".format(*headline.key)
    return f"{tables.markdown(headline.select(record))}\n\n*{headline.full_caption(record)}*"


def export(folder: Path, root: Path) -> None:
    """Each as CSV and LaTeX, with its stage's figure as PDF, and a document of them all."""
    folder.mkdir(parents=True, exist_ok=True)
    parts, drawn = [], set()
    for name, headline in HEADLINES.items():
        if record := headline.record(root):
            rows = headline.select(record)
            write_table(folder / f"{name}.csv", list(tables.flat(rows)))
            text = tables.latex(rows, headline.full_caption(record), name)
            (folder / f"{name}.tex").write_text(text, encoding="utf-8", newline="\n")
            parts.append(f"\\input{{{name}}}")
            if headline.key not in drawn:
                drawn.add(headline.key)
                figure, *_ = figures.of_stage(headline.key[0], step_of(*headline.key, root), root)
                figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
                parts.append(f"\\noindent\\includegraphics[width=\\textwidth]{{{name}.pdf}}")
            parts.append("\\clearpage")
    lines = [r"\documentclass{article}", r"\usepackage{booktabs,graphicx}", r"\begin{document}"]
    text = "\n".join([*lines, *parts, "\\end{document}\n"])
    (folder / "all.tex").write_text(text, encoding="utf-8", newline="\n")
