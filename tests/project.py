"""A copy of the repository whose starter study runs on tiny models."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import psutil
from ruamel.yaml import YAML

from paralab.study import pipelines, variants
from paralab.study.params import sections
from paralab.study.steps import step_of

ROOT = Path(__file__).parent.parent
TRAINING = {"epochs": 1, "batch_size": 8, "lr": 0.003, "checkpoint_steps": 2}


def tiny_study(models):
    return {
        "seed": 0,
        "lang": "en",
        "backbone": models["t5"],
        "prepare": {"corpus": "starter", "train": 48, "dev": 2, "test": 6},
        "corrupt": {"variant": "delete_shuffle", "deletion": 0.3},
        "adapt": dict(TRAINING),
        "decode": {"dictionaries": 2},
        "pseudo_label": {"sources": 12, "pairs_per_source": 2, "shard_size": 4},
        "self_supervise": dict(TRAINING),
        "tagged_finetune": TRAINING | {"smoothing": 0.1, "diversity": 0.3},
        "evaluate": {"judge": models["judge"], "judged": 4, "resamples": 20},
        "scorers": {name: models[name] for name in ("bertscore", "ner", "entailment", "fluency")},
        "launch": {"processes": 1},
    }


def tiny_plan(**changes):
    """The `experiments` section, at the smallest size, with every role given to the starter."""
    sized = ("grammar", "metric", "agreement", "peers")
    return {
        **dict.fromkeys(("small", "main", "other"), "starter"),
        **{name: {"sources": 4} for name in sized},
        "search": {"trials": [{"changes": {}}, {"changes": {"evaluate": {"decode": {"p": 1.0}}}}]},
        "seeds": {"seeds": [0, 1]},
        "blocking": {"p": [0.0, 0.5, 1.0], "dictionaries": [1, 3]},
        "untrained": {"backbone": "unused", "sources": 3},
        "ratings": {"study": "starter", "items": 3},
        "baselines": {"changes": {}, "common_words": 20, "replacement": 0.2},
        "candidates": {"sources": 4, "counts": [1, 4, 6]},
        "paper_recipe": {"changes": {"self_supervise": {"rounds": 2}}},
    } | changes


def tiny_selective(models):
    """The `selective` section. Its comparison with pseudo-pairs needs a study `qqp`."""
    sizes = {"backbone": models["t5"], "shared": 8, "pairs": 16, "dev": 2, "test": 4}
    study = tiny_study(models)
    return {
        **{key: study[key] for key in ("seed", "evaluate", "scorers", "launch")},
        **{c: sizes | {"ner": models["ner"]} for c in ("mscoco", "comqa", "parabank", "qqp")},
        "atec": sizes | {"names": ["北京"]},
        "pretrain": dict(TRAINING),
        "finetune": TRAINING | {"smoothing": 0.1, "diversity": 0.3},
        "beams": 2,
        "substitute": TRAINING | {"sentences": 8, "deletion": 0.2},
        "auto_tagger": dict(model=models["encoder"], sentences=24, epochs=1, batch_size=8, lr=0.01),
        "diversity": {"corpus": "qqp", "w": [0.0, 0.3]},
        "seeds": {"seeds": [0, 1]},
        "together": {"study": "qqp", "sources": 3, "decode": {"dictionaries": 2}},
    }


def tiny_release(models):
    study, recipe = tiny_study(models), TRAINING | {"backbone": models["bart"], "lora_rank": 2}
    pairs = dict(max_words=40, max_self_bleu=1.0, entailment=0.0, human_score=50, span_share=0.5)
    return {
        **{key: study[key] for key in ("seed", "scorers", "launch")},
        "judge": models["judge"],
        "sources": {"dev": 2, "test": 2},
        "pairs": pairs | dict(qqp=6, parabank=5, starter=4, tatoeba=3),
        "backbones": {"pairs": 8, "recipes": [recipe, recipe | {"backbone": models["t5"]}]},
        "train": recipe | {"backbone": models["llama"]},
        "train_labs": recipe | {"lr": 0.02},
        "self_training": {"sources": 4},
        "dial": {"changes": [0.0, 1.0]},
        "peers": {"sources": 3},
        "rivals": {"untrained": models["bart"], "prompted": models["t5"], "prompt": "Say: "},
        "prompts": {"models": [{"model": models["llama"]}], "sources": 2},
    }


def tiny_judge(models):
    recipe = TRAINING | {"batch_size": 64, "lora_rank": 2, "checkpoint_steps": 100}
    decode = {"dictionaries": 2}
    return {
        "seed": 0,
        "outputs": dict(bundled=1, untrained_sources=1, untrained=models["bart"], decode=decode),
        "examples": {"judge": 0.4, "checker": 0.3, "tatoeba": 10, "by_rule": 34},
        "judge": recipe | {"backbone": models["judge"]},
        "checker": recipe | {"backbone": models["entailment"]},
        "thresholds": {"pairs": 8, "for_good": 0.5},
        "rivals": {"pairs": 16, "judge": models["judge"]},
        "scorers": tiny_study(models)["scorers"],
        "resamples": 20,
    }


def tiny_lab(models):
    scorers, decode = tiny_study(models)["scorers"], {"p": 0.5, "dictionaries": 2}
    own = dict(model=models["t5"], small=models["t5"], sources=6)
    return own | dict(seed=0, decode=decode, rank="bert-ibleu", scorers=scorers)


def tiny_augmentation(models):
    tried = dict(shots=[2, 5], draws=2, penalties=[0.1, 1.0], model=models["encoder"], resamples=20)
    return dict(
        seed=0, pool=4, judged=4, paraphrases=dict(n=2, keep_entities=False), evaluate=tried
    )


def tiny_sections(models):
    """Every published section, each at the smallest size."""

    def study(corpus):
        return tiny_study(models) | {"prepare": dict(corpus=corpus, train=48, dev=2, test=6)}

    untrained = {"backbone": models["bart"], "sources": 3}
    selective = tiny_selective(models)
    selective["mscoco"] |= {"with_entities": 4, "practice": 0.5, "every_sentence": True}
    plan = tiny_plan(small="qqp", main="qqp", other="paranmt", untrained=untrained)
    plan["decoder_only"] = {"changes": {"backbone": models["llama"]}, "sources": 3}
    plan["search"]["trials"].append({"changes": {"prepare": {"corpus": "paranmt"}}})
    return {
        "qqp": study("qqp"),
        "paranmt": study("paranmt"),
        "experiments": plan,
        "selective": selective,
        "judge": tiny_judge(models),
        "release": tiny_release(models),
        "augmentation": tiny_augmentation(models),
        "lab": tiny_lab(models),
    }


def execute(section, stage, views=False, **parameters):
    """Run a stage's cells in this process, and return its variables."""
    step = step_of(section, stage, Path.cwd())
    return variants.execute(step.notebook, Path.cwd(), views, **step.arguments | parameters)


class Project:
    def __init__(self, root, models, **others):
        self.root = root
        for folder in ("src", "notebooks", ".jupyter", ".dvc/plots", "studies/public-data"):
            shutil.copytree(
                ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__")
            )
        for name in ("judge-adapter", "checker-adapter"):
            shutil.rmtree(shipped := root / "src/paralab/scorers" / name, ignore_errors=True)
            shutil.copytree(models[name], shipped)
        for file in (
            ".gitattributes",
            ".gitignore",
            ".dvcignore",
            ".dvc/config",
            ".dvc/.gitignore",
        ):
            shutil.copy(ROOT / file, root / file)
        self.params = {"format": 1, "starter": tiny_study(models)} | others
        self.save_params()
        self.sync()
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = os.environ | {"PATH": path, "PYTHONPATH": str(root / "src")}
        self.env.pop("PARALAB_DATA", None)
        self.run("git", "init", "-q")
        self.run("git", "config", "user.name", "test")
        self.run("git", "config", "user.email", "test@example.org")

    def save_params(self):
        YAML().dump(json.loads(json.dumps(self.params)), self.root / "params.yaml")

    @contextmanager
    def changed(self, *keys, **values):
        """With these values under `keys` in params.yaml, for a while."""
        before = deepcopy(self.params)
        reduce(getitem, keys, self.params).update(values)
        self.save_params()
        try:
            yield
        finally:
            self.params = before
            self.save_params()

    def sync(self):
        for name in sections(self.root):
            pipelines.sync(name, self.root)

    def commit(self):
        self.run("git", "add", ".")
        self.run("git", "commit", "-qm", "results")

    def run(self, *command, ok=True, cwd=None):
        """Returns standard output and error together."""
        done = subprocess.run(
            command,
            cwd=cwd or self.root,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == ok, done.stdout
        return done.stdout

    def repro(self, target="evaluate"):
        """Returns the notebooks that were executed."""
        return re.findall(r"paralab\.study run \w+ (\w+)", self.run("dvc", "repro", target))

    def read(self, name):
        return json.loads((self.root / name).read_text())

    @staticmethod
    def kill(process):
        """End a process and all that it started, with no chance to tidy up."""
        family = psutil.Process(process.pid)
        for member in [*family.children(recursive=True), family][::-1]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
