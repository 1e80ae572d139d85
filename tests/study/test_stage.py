import pytest
from project import Project

from paralab.errors import InputError
from paralab.files.storage import write_rows
from paralab.study.stage import Stage


@pytest.fixture
def project(tmp_path, tiny, monkeypatch):
    project = Project(tmp_path, tiny)
    monkeypatch.chdir(tmp_path / "notebooks")
    return project


def finish(name, rows, scratch=False):
    stage = Stage(name, "starter", scratch)
    write_rows(stage.out / "rows.jsonl", rows)
    stage.finish()


def test_a_missing_input_says_what_to_run(project):
    with pytest.raises(InputError, match="needs the output of prepare: run its notebook"):
        Stage("corrupt", "starter", scratch=True)


def test_a_run_by_hand_leaves_the_results_alone(project):
    finish("prepare", [{"by": "pipeline"}])
    assert Stage("corrupt", "starter", True).read("prepare", "rows.jsonl") == [{"by": "pipeline"}]
    finish("prepare", [{"by": "hand"}], scratch=True)
    assert Stage("corrupt", "starter", True).read("prepare", "rows.jsonl") == [{"by": "hand"}]
    assert Stage("corrupt", "starter", False).read("prepare", "rows.jsonl") == [{"by": "pipeline"}]


def test_unfinished_work_is_found_only_with_the_same_inputs(project):
    def folder():
        return Stage("corrupt", "starter", False).folder("kind", (), lambda _: None)

    finish("prepare", [{"text": "a"}])
    seen = [folder()]
    finish("prepare", [{"text": "a"}])
    project.params["starter"]["decode"]["p"] = 0.9  # not a setting of this stage
    project.save_params()
    assert folder() == seen[0]
    finish("prepare", [{"text": "b"}])
    seen.append(folder())
    project.params["starter"]["seed"] = 1
    project.save_params()
    seen.append(folder())
    with (project.root / "src/paralab/corruption.py").open("a") as module:
        module.write("CHANGED = 1\n")
    assert len({*seen, folder()}) == 4


def test_finished_work_is_kept_until_the_stage_ends_and_a_failure_is_not(project):
    made = iter(range(9))

    def once(inputs):
        return Stage("prepare", "starter", False).once("kind", inputs, lambda _: next(made))

    with pytest.raises(ZeroDivisionError):
        Stage("prepare", "starter", False).once("kind", "a", lambda _: 1 / 0)
    assert [once("a"), once("b"), once("a")] == [0, 1, 0]
    finish("prepare", [])
    assert once("a") == 2


def test_the_recorded_time_includes_what_a_killed_run_spent(project, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("paralab.study.stage.time.monotonic", lambda: clock[0])
    Stage("prepare", "starter", False).once("kind", (), lambda _: clock.__setitem__(0, 60.0))
    resumed = Stage("prepare", "starter", False)
    for _ in range(2):
        resumed.once("kind", (), lambda _: 1 / 0)
    assert resumed.finish()["seconds"] == 60
