"""What `Paraphraser` returns: plain dicts and lists, which Jupyter and Arrow know how to take."""

from typing import Any

from paralab import tagging
from paralab.text.highlight import to_html


class Result(dict[str, Any]):
    """A dict of `source`, `paraphrases` and `note` that Jupyter shows with its changes marked."""

    def _repr_html_(self) -> str:
        source, note = tagging.strip(self["source"]), self["note"] or ""
        items = (
            f"<li>{to_html(source, one['text'])} <small>({one['score']})</small></li>"
            for one in self["paraphrases"]
        )
        heading, remark = to_html(source, source), to_html(note, note)
        return f"<p>{heading}</p><ol>{''.join(items)}</ol><p><i>{remark}</i></p>"


class Results(list[Result]):
    """A list that tells Arrow its type.

    `datasets` infers a column's type from the first batch. If that had no note, or no paraphrase,
    the first one in a later batch would end the run.
    """

    def __arrow_array__(self, type: Any = None) -> Any:
        import pyarrow as pa

        span = pa.struct({"text": pa.string(), "start": pa.int64(), "end": pa.int64()})
        paraphrase = pa.struct(
            {"text": pa.string(), "score": pa.float64(), "spans": pa.list_(span)}
        )
        row = {"source": pa.string(), "paraphrases": pa.list_(paraphrase), "note": pa.string()}
        return pa.array(list(self), type or pa.struct(row))
