"""Plain `dvc repro`, from `fetch` to `report`, on tiny models and made-up corpora.

The tests share one project, and those that change it come last.
"""

import json
import re
import shutil

import pandas as pd
import pytest
from project import ROOT, Project, execute, tiny_sections
from public_data import PARTS, QQP, cut_down_own_text, cut_down_pairs, serving, write_table

import paper_b
from contest import Release, first_answers
from own_text import labelled
from paralab import Paraphraser, tagging
from paralab.decoding.stand_ins import mask
from paralab.errors import InputError
from paralab.files.storage import checksum, read_record, read_rows
from paralab.metrics import self_bleu
from paralab.models.backbone import Backbone
from paralab.models.entities import EntityTagger
from paralab.study import claims, sheets
from paralab.study.fingerprint import fingerprint
from paralab.study.pipelines import published
from paralab.study.splits import Splits
from paralab.study.steps import STAGES, steps_of
from paralab.study.systems import FINAL, SYSTEMS
from trial import Selective
from workbench import Experiment

pytestmark = pytest.mark.pipeline
STEPS = published(ROOT)
WITH_CLAIMS = [
    key
    for key in STEPS
    if key[0] in ("experiments", "selective")
    and key[1] not in ("search", "ratings", "paper_recipe", "filtered", "first_questions")
    and key != ("selective", "seeds")
] + [("augmentation", "evaluate")]
PAGE = "<!-- headline qqp --><!-- end -->"


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny):
    project = Project(tmp_path_factory.mktemp("whole"), tiny, **tiny_sections(tiny))
    (project.root / "README.md").write_text(PAGE)
    for folder in ("bundled", "lab/model"):
        shutil.rmtree(shipped := project.root / "src/paralab" / folder)
        shutil.copytree(tiny["t5"], shipped)
    cut_down_own_text(project.root / "notebooks/judge")
    cut_down_pairs(project.root / "notebooks/release")
    with serving(tmp_path_factory.mktemp("served"), project.root):
        project.commit()
        project.output = project.run("dvc", "repro")
    with pytest.MonkeyPatch.context() as patch:  # from here on, there is no server
        patch.chdir(project.root)
        patch.delenv("PARALAB_DATA", raising=False)
        yield project


def tables(project, section, name):
    return project.read(f"results/{section}/{name}/result.json")["tables"]


def values(rows, metric):
    return {next(iter(row.values())): row[metric]["value"] for row in rows}


def test_the_starter_comes_first_then_every_published_stage_and_the_report_last(project):
    ran = re.findall(r"paralab\.study run (\w+) (\w+)", project.output)
    assert ran[:7] == [("starter", stage) for stage in STAGES]
    assert len(set(ran)) == len(ran) and set(ran) >= set(STEPS)
    assert re.findall(r"> python -m paralab\.study (\w+)", project.output)[-1] == "refresh"
    report = (project.root / "results/report.md").read_text()
    assert report.count("| current |") == len(STEPS) and "older than" not in report


def test_the_report_writes_the_tables_with_a_row_for_the_new_baseline(project):
    page = (project.root / "README.md").read_text()
    [row] = [
        r for r in tables(project, "experiments", "headline")["scores"] if "nucleus" in r["System"]
    ]
    assert f"| Self-supervised, nucleus sampling | {row['bert_ibleu']['value']:.1f} (" in page
    assert ", current.*" in page and "the best of ten candidates" in page
    assert (
        "### decoder_only: claims" in (project.root / "results/tables/experiments.md").read_text()
    )
    cited = pd.read_csv("results/cite/qqp.csv", index_col="System")
    assert cited.loc["ta_ss_nucleus", "bert_ibleu_low"] == row["bert_ibleu"]["low"]
    assert f"ta_ss_nucleus - {FINAL}" in project.read("results/qqp/gains.json")


def test_qqp_is_our_split_of_the_full_copy(project):
    splits = Splits.read(project.root / "results/qqp/work/prepare")
    assert (splits.dev, splits.test) == (QQP["dev"][:2], QQP["test"][:6])


@pytest.mark.parametrize(("section", "name"), WITH_CLAIMS)
def test_each_verdict_follows_from_its_interval(project, section, name):
    rows = [row for row in tables(project, section, name)["claims"] if row["Ours"]]
    assert rows
    for row in rows:
        side, mark = re.search(r"(above|below|within 2 of) (\S+)$", row["Test"]).groups()
        expected = "similar" if "within" in side else side
        noise = row["Seeds' range"] or 0
        assert row["Verdict"] == claims.verdict(row["Ours"], expected, float(mark), noise)


def test_experiments_and_the_pipeline_give_one_score(project):
    expected = project.read("results/qqp/metrics.json")[FINAL]
    for name, table, row in (
        ("seeds", "scores", f"{FINAL}, seed 0"),
        ("corruption", "scores", "delete_shuffle"),
        ("blocking", "rules", "dynamic"),
        ("headline", "scores", FINAL),
        ("transfer", "shift", f"{FINAL} on qqp"),
    ):
        for metric in ("bert_ibleu", "acceptable", "self_bleu"):
            found = values(tables(project, "experiments", name)[table], metric)
            assert found[row] == pytest.approx(expected[metric], abs=0.011)


def test_a_variant_reuses_what_it_leaves_alone_and_trains_as_the_pipeline_does(project):
    run, work = Experiment("seeds", scratch=True), project.root / "results/qqp/work"
    varied = run.variant(self_supervise={"checkpoint_steps": 99})
    assert varied.model("adapt").resolve() == work / "adapt/model"
    assert varied.model().resolve() != work / "self_supervise/model"
    weights = (own / "model.safetensors" for own in (varied.model(), work / "self_supervise/model"))
    assert checksum(next(weights)) == checksum(next(weights))


def test_a_second_round_adds_the_labels_of_fresh_sentences(project):
    def pairs(rounds):
        study = Experiment("seeds", scratch=True).variant(self_supervise={"rounds": rounds})
        return read_record(study.folder("self_supervise") / "stage.json")["pairs"]

    assert pairs(1) < pairs(2) <= 2 * 2 * 2 * 12


def test_wherever_the_share_of_spans_stands_so_do_the_copies(project):
    results = [step.writes[0] for key, step in STEPS.items() if key[0] == "selective"]
    found = [read_record(project.root / "results" / file)["tables"] for file in results]
    rows = [row for own in found for table in own.values() for row in table if "tags_kept" in row]
    rows.append(project.read("results/qqp/metrics.json")["tagged"])
    assert len(rows) > 20 and all("copies" in row for row in rows)
    [captions] = [r for r in tables(project, "selective", "mscoco")["cost"] if "ner" in r["Column"]]
    assert captions["Sources"] > 4  # the number of held-out images


def test_augmentation_is_set_against_every_control_and_the_peers_where_there_are_any(project):
    ways = {}
    for row in tables(project, "augmentation", "evaluate")["scores"]:
        ways.setdefault(row["Task"], []).append(row["Added"])
    assert ways["SNIPS slots, 2 shots"] == ["None", "Duplicates", "Random edits", "paralab"]
    assert "Back-translation" in ways["HWU64, 5 shots"] and len(ways) == 6


def test_the_papers_ibleu_lies_on_a_line(project):
    found = tables(project, "experiments", "metric")
    [line] = found["line"]
    assert line["Slope"] == pytest.approx(0.9, abs=0.005)
    assert -line["Intercept"] == pytest.approx(line["A tenth of the copy's BLEU"], abs=0.05)
    assert found["claims"][-2]["Ours"]["value"] == 10


def test_a_source_that_was_trained_on_is_no_peer(project):
    found = execute("experiments", "peers", scratch=True)
    assert len(found["unseen"]) < len(found["published"])
    assert found["trained"].isdisjoint(map(found["fingerprint"], found["exam"].sources))


def test_filled_sheets_reach_the_tables(project, monkeypatch):
    assert {r["Verdict"] for r in tables(project, "experiments", "ratings")["claims"]} == {
        "not measured"
    }
    key = execute("experiments", "ratings", scratch=True)["key"]
    duels = {item: own for item, own in key.items() if "A" in own}
    winners = [[item, "A" if own["A"] == sheets.OURS else "B"] for item, own in duels.items()]
    write_table(project.root / "scratch/filled/a rater.csv", ["item", "better"], winners)
    with project.changed("experiments", "ratings", filled="scratch/filled"):
        found = execute("experiments", "ratings", scratch=True)
    assert [row["Verdict"] for row in found["claims"]] == ["holds", "not measured"]
    assert "a rater" not in (project.root / "scratch/experiments/ratings/result.json").read_text()


def test_the_metrics_have_all_fourteen_columns(project):
    scores = {row["Column"]: row for row in tables(project, "selective", "table")["scores"]}
    metrics = project.read("results/selective/metrics.json")
    assert list(metrics) == list(paper_b.TABLE_1) and len(metrics) == 14
    for column, own in metrics.items():
        assert (own["r"], own["n"]) == (scores[column]["r"]["value"], 4)
        assert own["tags_kept_constrained"] == (100 if own["spans"] else None)
        assert (own["tags_kept"] is None) == (own["spans"] == 0)
    assert metrics["qqp_none"]["spans"] == 0 and metrics["atec_ner"]["spans"] == 4


def test_the_columns_differ_in_their_tags_alone(project):
    columns = Selective("leak", scratch=True).columns("mscoco")
    shared, own = columns.examples
    assert (len(shared), len(own)) == (8, 16) and not {*shared} & {*own}
    plain = columns.tagged("none", own)
    for tagger in ("ner", "oracle"):
        tagged = columns.tagged(tagger, own)
        assert tagged != plain and [tuple(map(tagging.strip, pair)) for pair in tagged] == plain
    assert all(tagging.OPEN in source for source, _ in columns.tagged("ner", own[:4]))
    assert [Backbone.load(columns.model(t)).knows_tags for t in ("none", "ner")] == [False, True]


def test_the_sweep_passes_through_table_one(project):
    [column] = [
        r for r in tables(project, "selective", "qqp")["scores"] if r["Column"] == "qqp_ner"
    ]
    [swept] = [r for r in tables(project, "selective", "diversity")["scores"] if r["w"] == 0.3]
    assert (swept["r"], swept["r_vs_s"]) == (column["r"], column["r_vs_s"])


def test_the_paraphraser_protects_what_the_auto_tagger_marks(
    project, tiny, tiny_scorers, monkeypatch
):
    folder, given = "results/selective/work/auto_tagger/model", []
    source = f"Well, {PARTS['train'][0][0]}"
    [marked] = EntityTagger(folder)([source])

    def recording(vocabulary, sentence, spans):
        given.extend(spans)
        return mask(vocabulary, sentence, spans)

    monkeypatch.setattr(Paraphraser, "_scorers", tiny_scorers)
    monkeypatch.setattr("paralab.paraphraser.mask", recording)
    Paraphraser(tiny["t5"], tagger=folder, keep_entities=False)(source)
    assert marked and given == marked


@pytest.mark.parametrize("name", ["mbart", "mbart50"])
def test_mbart_is_trained_and_asked_in_each_languages_code(project, tiny, monkeypatch, name):
    loaded, load = [], Backbone.load

    def recording(*arguments):
        backbone = load(*arguments)
        loaded.append(backbone.vocabulary.tokenizer.decode(backbone.vocabulary.start))
        return backbone

    with (
        project.changed("selective", substitute=None),
        project.changed("selective", "atec", backbone=tiny[name]),
    ):
        execute("selective", "atec", scratch=True)
        monkeypatch.setattr(Backbone, "load", recording)
        found = execute("selective", "cross_lingual", scratch=True)
    shutil.rmtree(project.root / "scratch/selective")
    # A checkpoint and a column are trained in English, and then both models are asked in each.
    assert loaded == ["en_XX"] * 4 + ["zh_CN"] * 2 and len(found["scores"]) == 4


def test_too_large_a_budget_is_named(project):
    columns = Selective("qqp", scratch=True).columns("qqp")
    columns.settings = columns.settings.model_copy(update={"pairs": 999})
    with pytest.raises(InputError, match="selective.qqp: .* 1007, but the corpus leaves 120"):
        columns.model("ner")


def test_the_release_scores_three_systems_and_counts_the_labels_that_it_has(project):
    metrics = project.read("results/release/metrics.json")
    assert {name: own["n"] for name, own in metrics.items()} == dict(
        bundled=8, untrained=4, prompted=4
    )
    assert project.read("results/reading.json")["n"] == 0
    sheet = pd.read_csv("results/release/work/read_pairs/unlabelled.csv")
    assert list(sheet) == ["pair", "source", "candidate", "label"]
    file = project.root / "notebooks/release/reading.csv"
    before, labels = file.read_bytes(), ["Accepted", "grammar", ""]
    write_table(file, ["pair", "label"], zip(sheet["pair"], labels, strict=False))
    [row] = execute("release", "read_pairs", scratch=True)["scores"]
    file.write_bytes(before)
    counts = row["Accepted, %"]["value"], row["grammar"], row["unlabelled"]
    assert counts == (50, 1, len(sheet) - 2)


def test_an_answer_with_a_note_counts_in_no_score(project):
    run = Release("evaluate", scratch=True)
    sources = [PARTS["dev"][i][0] for i in range(2)]
    results = [{"note": note, "paraphrases": [{"text": "Quite so."}]} for note in (None, "check")]
    totals = run.assess(run.exam([[s] for s in sources]), first_answers(results)).totals()
    assert totals["answered"] == 50
    assert totals["self_bleu"] == round(100 * self_bleu(sources[0], "Quite so."), 2)


def test_each_prompt_is_tried_on_dev(project):
    rows = read_rows(project.root / "results/release/work/prompts/outputs.jsonl")
    assert len(tables(project, "release", "prompts")["scores"]) == 3 and len(rows) == 3 * 4
    assert len({row["likeliest"] for row in rows if row["source"] == rows[0]["source"]}) > 1


def test_the_judge_and_the_checker_share_no_source_with_each_other_or_a_test(project):
    def sources(*files):
        rows = (
            row for file in files for row in read_rows(project.root / "results/judge/work" / file)
        )
        return {row["source"] for row in rows if "dev" not in row.get("trial", "")}

    parts = [sources(f"examples/{part}.jsonl") for part in ("judge", "checker", "dev")]
    parts.append(sources("own_rivals/trials.jsonl"))
    assert all(parts) and len(set().union(*parts)) == sum(map(len, parts))
    [paws, *_] = tables(project, "judge", "evaluate")["people"]
    assert {"Judge", "Checker", "meaning_kept", "Word overlap"} <= set(paws)


def test_the_sheet_of_outputs_can_be_read_as_labels(project):
    execute("judge", "outputs", scratch=True)
    sheet = pd.read_csv(file := "scratch/judge/work/outputs/unlabelled.csv", na_filter=False)
    assert set(sheet["system"]) == {"bundled", "untrained", "starter"}
    assert labelled(project.root / file) == []
    sheet.assign(label="Meaning").to_csv(file, index=False)
    assert [row["label"] for row in labelled(project.root / file)] == ["meaning"] * len(sheet)


def test_each_evaluation_has_a_tidy_table_and_git_gets_only_the_starters_sentences(project):
    table = pd.read_csv("results/qqp/work/evaluate/sentences.csv", na_filter=False)
    written = read_rows(project.root / "results/qqp/work/evaluate/outputs.jsonl")
    assert set(table["system"]) >= set(SYSTEMS) and {"acceptable", "meaning_kept"} <= set(table)
    for row in table.itertuples():
        assert row.source == written[row.row]["source"]
        assert row.candidate.lstrip("'") == written[row.row][row.system].lstrip("'")
    project.commit()
    tracked = project.run("git", "ls-files", "results").split()
    public = [
        n for n in tracked if n.split("/")[1] not in ("starter", "lab") and "ratings" not in n
    ]
    text = b"".join((project.root / name).read_bytes() for name in public).decode("latin-1").lower()
    assert not [row for row in written if row["source"].lower() in text]
    assert "source" in pd.read_csv("results/starter/sentences.csv")


def test_dvcs_commands_work_in_a_fresh_clone_whatever_git_does_to_line_endings(project, tmp_path):
    project.run("git", "clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path))
    for command in ("status", "dag --dot", "plots show", "metrics show"):
        output = project.run("dvc", *command.split(), cwd=tmp_path)
        assert "failed to load" not in output
    assert "results/qqp/summary.json" in output and max(map(len, output.splitlines())) <= 100
    planned = project.run("dvc", "repro", "--dry", cwd=tmp_path)
    assert all(f"'{stage}' didn't change" in planned for stage in ("code@adapt", "report"))
    assert "study run starter adapt" in planned  # whose model is not in git
    shutil.copytree(project.root / "data", tmp_path / "data")
    assert "study run" not in project.run("dvc", "repro", "--allow-missing", cwd=tmp_path)


def test_a_setting_of_one_study_reaches_its_stages_and_those_that_read_them(project):
    with project.changed("paranmt", "evaluate", judged=3):
        planned = project.run("dvc", "repro", "--dry")
    ran = set(re.findall(r"study run (\w+ \w+)", planned))
    assert ran == {"paranmt evaluate", "experiments transfer", "experiments peers"}


def test_a_forced_stage_trains_again_with_no_network(project):
    output = project.run("dvc", "repro", "-sf", "studies/selective/dvc.yaml:parabank")
    assert "training:" in output and "fetching" not in output


def test_restyling_runs_no_model_and_a_change_of_code_marks_its_results(project):
    with (project.root / "src/paralab/study/names.py").open("a") as module:
        module.write('LABELS["r"] = "another label"\n')
    with (project.root / "notebooks/experiments/rules.py").open("a") as module:
        module.write("CHANGED = 1\n")
    before = checksum(figure := project.root / "results/selective/table/figure.png")
    project.run("python", "-m", "paralab.study", "refresh")
    older = re.findall(
        r"`(\w+)` \| \d+ \| `[^`]+` \| older", (project.root / "results/report.md").read_text()
    )
    assert older == ["blocking"] and checksum(figure) != before


def test_promoting_ships_the_adapter_with_its_record_and_leaves_training_current(project):
    def recorded(stage):
        project.run("python", "-m", "paralab.study", "code", "release", stage)
        return json.loads((project.root / f".code/release/{stage}.txt").read_text())

    stages = steps_of("release", project.root)
    before = {stage: recorded(stage) for stage in stages}
    project.run("python", "-m", "paralab.study", "promote")
    bundled = project.root / "src/paralab/bundled"
    assert Backbone.load(bundled).knows_tags
    assert read_record(bundled / "origin.json")["settings"]["train"]["lora_rank"] == 2
    assert read_record(bundled / "../lab/model/origin.json")["settings"]["train_labs"]["lr"] == 0.02
    current = [stage for stage in stages if recorded(stage) == before[stage]]
    assert current == [
        "pairs",
        "backbones",
        "bake_off",
        "train",
        "train_labs",
        "prompts",
        "read_pairs",
        "read_bake_off",
    ]
    with project.changed("release", "train", lr=0.5):
        assert "train it again" in project.run("python", "-m", "paralab.study", "promote", ok=False)


def test_a_new_judge_outdates_every_score_and_no_training(project):
    def fingerprints():
        stages = [
            (own, name) for own in ("starter", "judge") for name in steps_of(own, project.root)
        ]
        return {key: fingerprint(*key, project.root)["models"] for key in stages}

    before, checker = fingerprints(), project.root / "src/paralab/scorers/checker-adapter"
    shutil.copytree(checker, kept := project.root / "scratch/checker")
    project.run("python", "-m", "paralab.study", "promote", "judge")
    assert read_record(checker / "origin.json")["training"]["settings"]["checker"]["lora_rank"] == 2
    shutil.rmtree(checker)
    shutil.copytree(kept, checker)
    changed = [key for key, own in fingerprints().items() if own != before[key]]
    assert changed == [("starter", "evaluate"), ("judge", "evaluate")]
