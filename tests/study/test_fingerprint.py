"""Which edits make which stages stale."""

import json

import nbformat
import pytest
from project import Project, tiny_sections

from paralab.models import hub
from paralab.study.fingerprint import fingerprint
from paralab.study.steps import STAGES

LABELLING = ["pseudo_label", "self_supervise", "evaluate"]
TRAINING = ["adapt", "self_supervise", "tagged_finetune", "evaluate"]


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny):
    return Project(tmp_path_factory.mktemp("fingerprint"), tiny, **tiny_sections(tiny))


def stale_after(project, file, old, new, section="starter", stages=STAGES):
    path = project.root / file
    before, text = [fingerprint(section, s, project.root) for s in stages], path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    try:
        after = [fingerprint(section, stage, project.root) for stage in stages]
    finally:
        path.write_text(text)
    return [stage for stage, a, b in zip(stages, before, after, strict=True) if a != b]


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("loss.py", "IGNORE = ", "# A comment.\nIGNORE  =  ", []),
        ("loss.py", "Label-smoothed", "Smoothed", []),
        ("loss.py", "-100", "-99", TRAINING),
        ("search.py", "\nclass ", "\nX = 1\nclass ", LABELLING),
        ("scorers/idf-roberta-base.json", "1", "2", LABELLING),
        ("study/systems.py", '"ta": ', '"adapted": ', ["evaluate"]),
        ("settings.py", "(Judging):\n", "(Judging):\n    new: Count = 1\n", []),
        ("settings.py", "count + self.distinct", "count", list(STAGES)),
        ("paraphraser.py", "BATCH = ", "BATCH = 1 + ", []),
        ("cli/arguments.py", "paralab", "other", []),
        ("study/figures.py", "dpi=110", "dpi=90", []),
    ],
)
def test_an_edit_to_the_library(project, file, old, new, stale):
    assert stale_after(project, f"src/paralab/{file}", old, new) == stale


def test_a_setting_counts_by_its_value_even_when_it_is_a_default(project):
    assert stale_after(project, "params.yaml", "judged: 4", "judged: 4\n    top_p: 0.95") == []
    assert stale_after(project, "params.yaml", "judged: 4", "judged: 4\n    top_p: 0.5") == [
        "evaluate"
    ]


@pytest.mark.parametrize(
    "file", ["src/paralab/study/exam.py", "notebooks/experiments/workbench.py"]
)
def test_an_experiment_rests_on_the_exam_and_on_the_modules_beside_it(project, file):
    assert stale_after(project, file, "\nclass ", "\nX = 1\nclass ", "experiments", ["seeds"])


def test_an_experiment_rests_on_the_notebooks_that_its_variants_run(project):
    edit = "notebooks/01_prepare.ipynb", "splits.write(", "(splits).write(*[], "
    assert stale_after(project, *edit, "experiments", ["metric", "agreement"]) == ["metric"]


def test_a_bare_import_of_the_package_reaches_what_it_exports(project):
    path = project.root / "notebooks/02_corrupt.ipynb"
    notebook = nbformat.read(path, 4)
    assert "src/paralab/scoring.py" not in fingerprint("starter", "corrupt", project.root)["code"]
    notebook.cells.append(nbformat.v4.new_code_cell("import paralab"))
    nbformat.write(notebook, path)
    code = fingerprint("starter", "corrupt", project.root)["code"]
    notebook.cells.pop()
    nbformat.write(notebook, path)
    assert {"src/paralab/paraphraser.py", "src/paralab/scoring.py"} <= set(code)


def test_another_revision_reruns_what_used_the_model(project, monkeypatch):
    (pins := project.root / "pins.json").write_text(json.dumps({"some/tagger": "aaaa"}))
    monkeypatch.setattr(hub, "PINS", pins)
    users = ["pseudo_label", "self_supervise", "tagged_finetune", "evaluate"]
    with project.changed("starter", "scorers", ner="some/tagger"):
        assert stale_after(project, "pins.json", "aaaa", "bbbb") == users
        assert stale_after(project, "params.yaml", "some/tagger", "some/tagger@cccc") == users


def test_a_model_in_a_folder_counts_by_its_files(project):
    (project.root / "own").mkdir()
    (project.root / "own/config.json").write_text("{}")
    with project.changed("starter", backbone="own"):
        stale = stale_after(project, "own/config.json", "{}", "[]")
    assert stale == ["adapt", "self_supervise", "evaluate"]
