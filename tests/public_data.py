"""Made-up corpora in the public files' layouts, and a local server that offers them."""

import csv
import gzip
import io
import json
import threading
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from random import Random

from paralab.files.storage import checksum
from paralab.study.corpora import starter_clusters
from paralab.study.fetch import PUBLIC
from paralab.study.qqp import row_hash

WORDNET = """\
  1 This line stands for the licence.
00000001 00 a 03 cheap 0 inexpensive 0 dirt_cheap 0 001 ! 00000002 a 0101 | low in price
00000002 00 s 02 cheap 0 tacky(p) 0 000 | in poor taste
00000003 00 v 03 is 0 exists 0 Be 0 000 | to have being
"""
CLUSTERS = starter_clusters()
PARTS = {"train": CLUSTERS[:60], "dev": CLUSTERS[60:64], "test": CLUSTERS[64:72]}
QQP = {name: [cluster[:2] for cluster in part] for name, part in PARTS.items()}
TPME = ["utterance", "paraphrase", "error_category", "models"]
GLUE = ["id", "qid1", "qid2", "question1", "question2", "is_duplicate"]


def table(header, rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([header, *rows])
    return text.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def write_table(path, header, rows):
    write(path, table(header, rows, "\t" if path.suffix == ".tsv" else ","))


def write_lines(path, lines):
    write(path, "".join(f"{line}\n" for line in lines))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def full_qqp():
    """Our rows among others, shuffled, as (question1, question2, is_duplicate)."""
    rows = [(*pair, 1) for pairs in QQP.values() for pair in pairs]
    rows += [(*cluster[:2], i % 2) for i, cluster in enumerate(CLUSTERS[72:120])]
    Random(0).shuffle(rows)
    return rows


def write_wordnet(folder):
    for kind in ("noun", "verb", "adj", "adv"):
        write(folder / f"data.{kind}", WORDNET)


def _write_paper_a(data):
    rows = [(i, 2 * i, 2 * i + 1, *row) for i, row in enumerate(full_qqp())]
    halves = {"QQP/train.tsv": rows[20:], "QQP/dev.tsv": rows[:20]}
    write(data / "qqp/QQP-clean.zip", zipped({n: table(GLUE, r, "\t") for n, r in halves.items()}))
    for (split, own), (i, side) in product(PARTS.items(), enumerate(("source", "reference"))):
        write_lines(data / f"paranmt/{split}.{side}.txt", (c[i].lower() for c in own))
    write_lines(data / "peers/aesop.paranmt-test.txt", (c[2].lower() for c in PARTS["test"]))
    for i, name in enumerate(("origin", "gen", "ref")):
        write_lines(data / f"peers/upsa/{name}.txt", (c[i] for c in CLUSTERS[:90]))
    captions = b"Ein Hund rennt.\nEin Kind isst.\nEs regnet.\n"
    write(data / "german/val.1.de.gz", gzip.compress(captions))
    write_wordnet(data / "wordnet")


def _write_judgments(data):
    some = [(*cluster[:3], "Nothing of the kind.") for cluster in CLUSTERS[:32]]
    keys = ("dataset", "ix", "systema", "systemb", "input", "outputa", "outputb")
    cells = [("qqp", i, "a", "b", c[0], c[1], c[3]) for i, c in enumerate(some)]
    batch = {f"{key}{i}": own[k] for k, key in enumerate(keys) for i, own in enumerate(cells)}
    folder = data / "human/original"
    write_table(folder / "mturk_batch_pairwise_joint_full.csv", batch, [batch.values()])
    items = [f"qqp-{i}-a-b" for i in range(32)]
    write_table(folder / "reliability_data.csv", items, [["0.0"] * 32] * 3 + [[""] * 32])
    labelled = table(
        ["sentence1", "sentence2", "label"],
        ((c[0], c[k], int(k < 3)) for c in some for k in (1, 2, 3)),
    )
    parts = {f"multipit_expert/{part}.csv": labelled for part in ("train", "val", "test")}
    write(data / "multipit/multipit_expert.zip", zipped(parts))


def _write_paper_b(data):
    """Each cluster's sentences share their last words, for the oracle."""
    clusters = [
        [f"{opening} {cluster[0]}" for opening in ("So:", "Well,", "Now,", "Look:")]
        for cluster in CLUSTERS[:30]
    ]
    rows = [(i, text) for i, cluster in enumerate(clusters) for text in cluster]
    documents = {
        "mscoco/captions_val2017.json": {
            "annotations": [{"image_id": i, "caption": text} for i, text in rows]
        },
        "comqa/comqa_train.json": [{"questions": cluster} for cluster in clusters[:20]],
        "comqa/comqa_dev.json": [{"questions": cluster} for cluster in clusters[20:]],
    }
    for name, document in documents.items():
        write(data / name, json.dumps(document))
    write_table(data / "parabank_eval/ref.tsv", ["ref_id", "ref_sent"], rows[::4])
    write_table(
        data / "parabank_eval/candidates.tsv",
        ["ref_id", "candidate", "human_score", "gm"],
        ((*row, 90 - number % 4, 2 - number % 2) for number, row in enumerate(rows)),
    )
    endings = map("".join, product("明天我们去公园", "散步酒店很"))
    write_lines(
        data / "atec/atec_nlp_sim_train.csv",
        (
            f"{i}\t北京的{end}。\t{end}便宜北京\t{int(i % 7 > 0)}"
            for i, end in enumerate(endings, 1)
        ),
    )


def _write_for_the_judge(data):
    def pairs(clusters):
        return [(c[0], text, int(text == c[1])) for c in clusters for text in (c[1], f"No. {c[2]}")]

    for name, clusters in (("dev", CLUSTERS[120:150]), ("test", CLUSTERS[150:160])):
        rows = ((i, *row) for i, row in enumerate(pairs(clusters)))
        write_table(data / f"paws/{name}.tsv", ["id", "sentence1", "sentence2", "label"], rows)
    errors = ["grammar, slot omission", "correct"]
    rows = [(*pair, errors[good], ("T5", "GPT")[good]) for *pair, good in pairs(CLUSTERS[160:190])]
    write_table(data / "tpme/TPME.csv", TPME, rows)
    for language in ("deu", "fra", "jpn"):
        lines = (f"{t}\t{language} {i}\n" for i, c in enumerate(CLUSTERS[190:200]) for t in c)
        write(data / f"tatoeba/{language}-eng.zip", zipped({f"{language}.txt": "".join(lines)}))
    for name in ("in_domain_train", "in_domain_dev", "out_of_domain_dev"):
        variants = ((1, "", ""), (1, "", "Well, "), (0, "*", "Of "))
        lines = (
            f"a\t{n}\t{mark}\t{lead}{c[0]}" for c in CLUSTERS[:6] for n, mark, lead in variants
        )
        write_lines(data / f"cola/{name}.tsv", lines)


def _write_requests(data):
    """A request's first word is its one slot."""
    splits = {"train": 0, "train_10": 0, "train_5": 6, "valid": 8, "test": 10}
    corpora = {"snips": 200, "banking77": 212, "hwu64": 224}
    for (corpus, first), (split, skipped) in product(corpora.items(), splits.items()):
        last = first + (8 if "train" in split else skipped + 2)
        texts = [cluster[0].lower() for cluster in CLUSTERS[first + skipped : last]]
        write_lines((folder := data / "intents" / corpus / split) / "seq.in", texts)
        write_lines(folder / "label", (f"intent_{i % 2}" for i in range(len(texts))))
        write_lines(folder / "seq.out", ("B-x" + " O" * (len(t.split()) - 1) for t in texts))
    rows = [json.dumps({"src_text": c[0], "tgt_texts": c}) for c in CLUSTERS[224:228]]
    for name in ("back-translations", "DBS-base", "DBS-unigram-flat-0.5"):
        write_lines(data / f"peers/protaugment/{name}.jsonl", rows)


def cut_down_own_text(folder):
    """The first blocks of each of the judge's files, and some labels of each system."""
    for file in (folder / "written").iterdir():
        write(file, "\n\n".join(file.read_text().split("\n\n")[:6]))
    header, *rows = csv.reader((folder / "labels.csv").read_text().splitlines())
    write_table(folder / "labels.csv", header, Random(0).sample(rows, 150))


def cut_down_pairs(folder):
    """And take the labels away, since some of them are of these pairs."""
    for file in (folder / "written").iterdir():
        write_lines(file, file.read_text().splitlines()[:3])
    for file in folder.glob("reading*.csv"):
        write_table(file, ["pair", "label"], [["none", ""]])


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder, root):
    """Offer every corpus from `folder`, and point the project at `root` to it and to its rows."""
    for part in (
        _write_paper_a,
        _write_judgments,
        _write_paper_b,
        _write_for_the_judge,
        _write_requests,
    ):
        part(folder)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder))
    header, *rows = csv.reader(
        (root / PUBLIC / "sources.tsv").read_text().splitlines(), "excel-tab"
    )
    address = f"http://127.0.0.1:{server.server_port}"
    local = [
        (c, path, sha and checksum(folder / path), f"{address}/{path}") for c, path, sha, _ in rows
    ]
    write_table(root / PUBLIC / "sources.tsv", header, local)
    hashes = (" ".join([name, *map(row_hash, pairs)]) for name, pairs in QQP.items())
    write_lines(root / PUBLIC / "qqp-rows.txt", hashes)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield folder
    finally:
        server.shutdown()
        server.server_close()
