import pytest

import headlines
import records
import tables
from blocks import refreshed
from paralab.files.storage import write_record

ROWS = [
    {"System": "ta", "tags_kept": {"value": 70.04, "low": 68.2, "high": 71}, "acceptable": None},
    {"System": "R&D", "tags_kept": None, "acceptable": None},
]


def test_a_table_has_words_for_names_and_no_empty_column():
    assert tables.markdown(ROWS, keys=True).splitlines() == [
        "| System | T% |",
        "| --- | --- |",
        "| Adapted, beam search (`ta`) | 70.0 (68.2 to 71.0) |",
        "| R&D | – |",
    ]


def test_a_claim_names_its_systems_and_leaves_ordinary_words_alone():
    row = {"Claim": "A supervised copy beats ta", "Test": "self_bleu, supervised − corrupt_lm"}
    assert tables.markdown([row]).endswith(
        "| A supervised copy beats “Adapted, beam search” "
        "| self-BLEU, “Supervised, beam search” − “CorruptLM” |"
    )


def test_latex_escapes_its_text_and_csv_keeps_every_digit():
    text = tables.latex(ROWS, "95% of a_b", "a_b")
    assert "System & T\\% \\\\\n\\midrule" in text and "R\\&D & -- \\\\\n\\bottomrule" in text
    assert r"\caption{95\% of a\_b}" in text
    first, _ = tables.flat(ROWS)
    assert (first["System"], first["tags_kept"], first["tags_kept_high"]) == ("ta", 70.04, 71)


@pytest.mark.parametrize(
    ("block", "header", "row"),
    [
        ("values speed a.one-b size", "| X | Size |", "| 1 | 3 |"),
        ("rows speed a.one-b a.two", "|  | X |", "| `one-b` | 1 |\n| `two` | 2 |"),
        ("rows speed runs", "| N |", "| 64 |\n| 640 |"),
        ("decoders speed", "| Decoder |", "| `ours` | 2 × 16 | 2 | 3 |"),
    ],
)
def test_a_block_is_filled_from_the_results(tmp_path, block, header, row):
    speed = {
        "a": {"one-b": {"x": 1}, "two": {"x": 2}},
        "size": 3,
        "runs": [{"n": 64}, {"n": 640}],
        "sentences_per_second": {"ours": 2},
        "five_dictionaries": {"sentences_per_second": {"ours": 3}},
        "tuning": {"ours": [{"processes": 2, "batch_size": 16}]},
    }
    write_record(tmp_path / "results/speed.json", speed)
    page = tmp_path / "page.md"
    page.write_text(f"before\n<!-- {block} -->\nstale\n<!-- end -->\nafter\n")
    text = refreshed(page, tmp_path)
    assert text.startswith(f"before\n<!-- {block} -->\n{header}")
    assert row in text and "stale" not in text and text.endswith("|\n<!-- end -->\nafter\n")


def test_a_setting_keeps_the_name_that_a_user_types():
    changes = "self_supervise.rounds 2, corrupt.variant no_shuffle"
    assert tables.markdown([{"Changes": changes}]).endswith(f"| {changes} |")


def test_a_headline_that_the_settings_switch_off_is_left_out(tmp_path, monkeypatch):
    without_practice = {("selective", "mscoco"): {"tables": {"scores": []}}}
    monkeypatch.setattr(records, "states", lambda root: without_practice)
    said = headlines.in_markdown("practice", tmp_path)
    assert said == "*The stage `mscoco` of `selective` has not written this table.*"
    headlines.export(tmp_path, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["all.tex"]
