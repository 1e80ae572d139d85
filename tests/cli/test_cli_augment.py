import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook, load_workbook
from turner import Turner

import paralab
from paralab.cli import augment, main


@pytest.fixture(autouse=True)
def turner(monkeypatch, tmp_path):
    monkeypatch.setitem(vars(paralab), "Paraphraser", Turner)
    monkeypatch.setattr(Turner, "seen", [])
    monkeypatch.chdir(tmp_path)


def run(source, output, *more):
    return main(["augment", "--input", source, "--output", output, "-n", "1", *more])


@pytest.mark.parametrize(
    ("ending", "given", "expected"),
    [
        ("csv", "id,text\n007,a b\n", "id,text,source_row\r\n007,a b,\r\n007,b a,0\r\n"),
        ("csv", "\ufeffid;text\n1;a é\n", "\ufeffid;text;source_row\r\n1;a é;\r\n1;é a;0\r\n"),
        ("csv", "id,text\n1,a =b\n", "id,text,source_row\r\n1,a =b,\r\n1,'=b a,0\r\n"),
        (
            "tsv",
            "text\ttags\nto rome\tO B-x\n",
            "text\ttags\tsource_row\r\nto rome\tO B-x\t\r\nrome to\tB-x O\t0\r\n",
        ),
        ("txt", "to [rome](x)\n\n", "to [rome](x)\n\n[rome](x) to\n"),
        (
            "jsonl",
            '{"text": "a b", "y": [1]}\n',
            '{"text": "a b", "y": [1], "source_row": null}\n'
            '{"text": "b a", "y": [1], "source_row": 0}\n',
        ),
        (
            "json",
            '[{"text": "a b"}]',
            '[\n{"text": "a b", "source_row": null},\n{"text": "b a", "source_row": 0}\n]\n',
        ),
    ],
)
def test_a_text_format_comes_back_as_it_was(ending, given, expected):
    Path(f"in.{ending}").write_bytes(given.encode())
    assert run(f"in.{ending}", f"out.{ending}") == 0
    assert Path(f"out.{ending}").read_bytes().decode() == expected


def test_parquet_keeps_its_types_and_a_workbook_gets_no_formula():
    table = pa.table({"text": ["a =b"], "label": pa.array([3], pa.int8())})
    pq.write_table(table, "in.parquet")
    book = Workbook()
    for row in (["text", "label"], ["a =b", 3]):
        book.active.append(row)
    book.save("in.xlsx")
    assert run("in.parquet", "out.parquet") == run("in.xlsx", "out.xlsx") == 0
    written = pq.read_table("out.parquet")
    assert written.to_pylist()[1] == {"text": "=b a", "label": 3, "source_row": 0}
    assert written.schema.field("label").type == pa.int8()
    cells = load_workbook("out.xlsx").active[3]
    assert [cell.value for cell in cells] == ["=b a", 3, 0] and cells[0].data_type == "s"


def test_it_resumes_and_ends_with_what_the_rows_gained(monkeypatch, capsys):
    texts = [f"row {i}" for i in range(19)] + ["a doubtful one", ""]
    Path("in.csv").write_text("".join(f"{text},x\n" for text in ["text", *texts]))
    monkeypatch.setattr(Turner, "stop_at", "row 17")
    assert run("in.csv", "out.jsonl") == 130 and not Path("out.jsonl").exists()
    monkeypatch.setattr(Turner, "stop_at", None)
    assert run("in.csv", "out.jsonl") == 0 and Turner.seen == texts[:-1]
    rows = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [row["source_row"] for row in rows] == [None] * 21 + list(range(19))
    notes = capsys.readouterr().err
    assert "line 22 gets no paraphrase: the text is empty" in notes
    assert notes.endswith("21 row(s) became 40: 19 gained 1, 2 gained none\n")


@pytest.mark.parametrize(
    ("given", "output", "message"),
    [
        ("text,label\na b,x\nc, d,y\n", "out.csv", "line 3: 3 fields"),
        ("text,label\n,x\n", "out.csv", "no text to paraphrase"),
        ("text,label\na b,x\n", "out.xlsx", "cannot write in.csv as .xlsx"),
        ("text,label\na b,x\n", "in.csv", "the output is the input"),
        ("text,label\n" + "a b,x\n" * 4, "out.csv", "the limit of 3 rows"),
    ],
)
def test_a_fault_is_named_before_any_model_loads(given, output, message, capsys, monkeypatch):
    monkeypatch.setattr(augment, "MAX_ROWS", 3)
    monkeypatch.setitem(vars(paralab), "Paraphraser", None)
    Path("in.csv").write_text(given)
    assert run("in.csv", output, "--column", "text") == 1 and message in capsys.readouterr().err
    assert list(map(str, Path().iterdir())) == ["in.csv"]
