import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from project import ROOT

import report
from paralab.files.storage import read_rows
from paralab.metrics import self_bleu
from paralab.study.params import SUITES
from paralab.study.steps import STAGES
from records import states

PAGES = report.pages(ROOT)


def stages_run(section):
    return {file.parent.name for file in ROOT.glob(f"results/{section}/*/result.json")}


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/usage.md").read_text(), re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_tables_are_current_and_links_lead_somewhere(page):
    text = page.read_text()
    assert text == PAGES[page], "run make refresh"
    prose = re.sub(r"(?s:```.*?```)|`\[.*?`", "", text)  # a link shown as code leads nowhere
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall("^#+ (.*)", target.read_text().lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in titles]


def test_the_starters_results_come_from_this_code():
    assert states(ROOT)["starter", "evaluate"]["current"], "run make repro"


def test_the_starters_committed_sentences_are_the_ones_that_were_scored():
    written = read_rows(ROOT / "results/starter/outputs.jsonl")
    scores = pd.read_csv(ROOT / "results/starter/sentences.csv")
    pairs = [(written[r.row]["source"], written[r.row][r.system]) for r in scores.itertuples()]
    assert pairs == list(zip(scores["source"], scores["candidate"], strict=True))
    found = [100 * self_bleu(*pair) for pair in pairs]
    assert found == pytest.approx(list(scores["self_bleu"]), abs=0.06)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a clone")
def test_git_holds_nothing_that_dvc_caches():
    # DVC would refuse the stage, and only after running it.
    listed = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    assert "dvc.lock" in listed
    assert not [path for path in listed if re.match(r"results/[^/]+/work/(?!.*gitkeep)", path)]


def test_the_executed_notebooks_ran_to_their_end_with_no_warning_or_error():
    paths = [*ROOT.glob("results/starter/notebooks/*.ipynb")]
    assert len(paths) == len(STAGES)
    paths += [ROOT / f"results/{s}/notebooks/{n}.ipynb" for s in SUITES for n in stages_run(s)]
    for path in paths:
        cells = [c for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
        assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1)), path
        kinds = {o.get("name", o["output_type"]) for cell in cells for o in cell["outputs"]}
        assert kinds and not kinds & {"stderr", "error"}, path
        assert "jupyter.widget" not in path.read_text()


@pytest.mark.hub
def test_the_python_examples_run(capsys):
    exec("\n".join(examples("python")), {})
    assert 0 < float(capsys.readouterr().out) < 100


@pytest.mark.hub
def test_the_shell_examples_run(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = dict(cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    runs = [subprocess.run(["bash", "-ec", code], **options) for code in examples("sh")]
    assert not [run.stderr for run in runs if run.returncode]
    spans, file, augmented, _ = runs
    _, _, *added = (tmp_path / "more.csv").read_text().splitlines()
    assert added and all("[lisbon](city)" in row and row.endswith(",book,0") for row in added)
    assert "1 row(s) became" in augmented.stderr
    reworded = (tmp_path / "reworded.md").read_text()
    assert reworded.startswith("# Set-up\n\n") and reworded.endswith("\n\n    make clean all\n")
    assert {line.count("cheap hotel") for line in spans.stdout.splitlines()} == {1}
    assert json.loads(file.stdout)["n"] == 2
    row = json.loads((tmp_path / "faq.jsonl").read_text().splitlines()[0])
    assert row["id"] == "7" and "router" in row["paraphrases"][0]["text"]
