"""What a user gets: the faults that paraphrasers are known for, each as a case."""

import pickle
import random

import numpy as np
import pytest
import torch

from paralab import InputError, Paraphraser, score
from paralab.tagging import find_phrase, parse
from paralab.text.paragraphs import take_apart
from paralab.text.sentences import split_sentences
from paralab.text.words import fingerprint
from tagger_training import train_tagger

LONG = (
    "Although the board had met twice in the spring and had heard from the engineers, the "
    "neighbours and the owners of the nearest shops, it decided, after a long debate about "
    "parking and noise, to put off its vote on the new library until the meeting on 3 May."
)
KEPT = {
    "Could you suggest a few fancy places to eat in Sanfrancisco?": ["Sanfrancisco"],
    LONG: ["3 May"],
    "Please send the ${order.id} receipt to Zoë Dvořák if the total is < 40 € 🙂": [
        "${order.id}",
        "Zoë Dvořák",
        "<",
        "40 €",
        "🙂",
    ],
    "Your parcel [tracking] will reach {city} on %s.": ["[tracking]", "{city}", "%s"],
    "The upgrade costs $3.50 a month and is explained at https://example.org/a_b?x=1.": [
        "$3.50",
        "https://example.org/a_b?x=1",
    ],
    "Where can I find a <tag>cheap hotel</tag> close to the station?": ["cheap hotel"],
    "Type <tag>git  commit\t-m</tag> to save your changes.": ["git  commit\t-m"],
    "The catalogue shows a photo of my cat.": ["cat"],
    "Is <tag>Paris</tag> in Texas as large as <tag>Paris</tag> in France?": ["Paris", "Paris"],
    "A broad smile slowly spread across Adebayo's face.": ["Adebayo"],
    "Read the [setup guide](https://example.org/setup) before you start the installer.": [
        "[setup guide](https://example.org/setup)"
    ],
    "Click <b>Save</b> to keep your changes.": ["<b>Save</b>"],
    "Call us on (555) 123-4567 if the parcel is late.": ["(555) 123-4567"],
}


@pytest.fixture(scope="module")
def default():
    return Paraphraser(n=2)


@pytest.fixture
def small(tiny, tiny_scorers, monkeypatch):
    monkeypatch.setattr(Paraphraser, "_scorers", tiny_scorers)
    return Paraphraser(tiny["t5"], keep_entities=False)


def first(result):
    return result["paraphrases"][0]["text"]


@pytest.mark.hub
@pytest.mark.parametrize("text", KEPT, ids=lambda text: text[:20])
def test_what_is_protected_comes_out_unchanged(default, text):
    result = default(text, keep="cat")
    assert result["source"] == text and result["paraphrases"]
    for paraphrase in result["paraphrases"]:
        assert "tag>" not in paraphrase["text"]
        for span in KEPT[text]:
            assert len(find_phrase(paraphrase["text"], span)) == KEPT[text].count(span)


@pytest.mark.hub
def test_the_meaning_does_not_flip(default):
    raised, shut = default(
        [
            "How can I raise my blood pressure without medicine?",
            "The museum is not open on Mondays.",
        ]
    )
    assert not any(word in first(raised).lower() for word in ("lower", "reduc", "decreas"))
    assert any(word in first(shut) for word in ("not", "n't", "closed"))


@pytest.mark.hub
def test_a_copy_is_never_offered(default):
    result = default("Thanks.")
    assert result["paraphrases"] or result["note"]
    assert "thanks" not in [fingerprint(one["text"]) for one in result["paraphrases"]]


@pytest.mark.hub
def test_a_paragraph_keeps_its_shape(default):
    text = "Dr. Okafor opens the clinic at 8 a.m. on weekdays. "
    text += "Patients should bring their card.\r\n\n- Parking is free."
    out = first(default(text))
    one, two, three = (span.of(out) for span in split_sentences(out))
    assert out == f"{one} {two}\r\n\n- {three}" != text
    assert "Okafor" in one and "8 a.m." in one and "card" in two.lower() and "park" in three.lower()


@pytest.mark.hub
def test_one_seed_gives_one_result_and_leaves_global_state_alone(default):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    before, texts = (
        states(),
        ["What is the fastest way to learn a language?", "Please shut the door."],
    )
    assert [default(text) for text in texts] == pickle.loads(pickle.dumps(default))(texts[::-1])[
        ::-1
    ]
    assert states() == before


def test_one_bad_text_never_costs_the_rest(small):
    texts = [
        "Book <tag>Luigi's for two.",
        None,
        7,
        " ",
        "x" * 20_001,
        "word " * 200,
        "<tag>All mine</tag>!",
        "北京很大。",
        "a\ud800",
    ]
    causes = [
        "unclosed <tag> at character 6",
        "missing",
        "not text",
        "no words",
        "20,000",
        "over the limit of 160",
        "every word is protected",
        "unknown to this model",
        "not valid Unicode",
    ]
    for result, cause in zip(small(texts), causes, strict=True):
        assert result["paraphrases"] == [] and cause in result["note"]
    with pytest.raises(InputError, match="unclosed <tag>"):
        small(texts[0])


def test_one_search_offers_unblocked_candidates_and_loads_no_bertscore(small, monkeypatch):
    searches = []
    monkeypatch.setattr("paralab.scorers.ranking.BertScorer", None)
    monkeypatch.setattr(
        "paralab.decoding.spans.run_requests", lambda _, some, __: searches.append(some) or [[]]
    )
    result = small("Where can I find a cheap hotel close to the station?")
    [[request]] = searches
    assert not request.dictionaries[0] and any(request.dictionaries[1:])
    assert result["paraphrases"] == [] and "no other wording that is safe" in result["note"]


def test_keep_takes_whole_words_in_their_own_sentence():
    paragraph = take_apart("Hello. The catalogue shows my cat.", ["cat"], "en")
    assert [sentence.spans for sentence in paragraph.sentences] == [[], [(23, 26)]]


def test_a_phrase_that_matches_none_of_the_texts_is_named_once(monkeypatch, caplog):
    monkeypatch.setattr(Paraphraser, "_paraphrase", lambda *_: None)
    paraphraser = Paraphraser()
    for _ in range(2):
        paraphraser(["A driver’s manual.", None, "My cat."], ["driver's manual", "cat", "dog"])
    assert caplog.messages == ["the phrase 'dog' in keep matches none of the texts"]


def test_a_table_is_refused_and_its_column_is_taken(monkeypatch):
    from datasets import Dataset, DatasetDict

    monkeypatch.setattr(Paraphraser, "_paraphrase", lambda *_: None)
    columns = {"text": ["Shut the door."]}
    dataset = Dataset.from_dict(columns)
    tables = [columns, dataset, dataset.to_pandas(), dataset.data.table]
    for table in [*tables, DatasetDict(train=dataset), dataset.to_iterable_dataset()]:
        with pytest.raises(InputError, match=f"{type(table).__name__} is not a list.*its column"):
            Paraphraser()(table)
    for table in tables[:3]:
        assert [result["source"] for result in Paraphraser()(table["text"])] == columns["text"]


def test_a_sentence_without_a_paraphrase_stays_in_its_paragraph():
    paragraph = take_apart("One <b>.\n\nTwo.", [], "en")
    paragraph.sentences[0].paraphrases = [("First <b>.", 0.8)]
    paragraph.sentences[1].note = "left unchanged"
    result = paragraph.result(2)
    assert result["paraphrases"] == [
        {"text": "First <b>.\n\nTwo.", "score": 40.0, "spans": [dict(text="<b>", start=6, end=9)]}
    ]
    assert result["note"] == "sentence 2: left unchanged; found 1 of the 2 paraphrases asked for"
    assert "<mark>First</mark> &lt;b&gt;" in result._repr_html_()


@pytest.mark.parametrize(
    "options", [{"n": 0}, {"change": 2}, {"rank": "best"}, {"lang": "xx"}, {"layout": "html"}]
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))}: "):
        Paraphraser(**options)


@pytest.mark.parametrize("texts", [["Shut the door.", ""], ["", "Shut the door."]])
def test_a_later_batch_may_bring_the_first_note_or_paraphrase(texts, monkeypatch):
    from datasets import Dataset

    def answer(self, sentences):
        sentences[0].paraphrases = [("Close the door.", 0.5)]

    monkeypatch.setattr(Paraphraser, "_paraphrase", answer)
    paraphraser = Paraphraser()
    mapped = Dataset.from_dict({"text": texts}).map(
        lambda rows: {"result": paraphraser(rows["text"])}, batched=True, batch_size=1
    )
    assert list(mapped["result"]) == paraphraser(texts)


@pytest.mark.hub
def test_inside_dataset_map(default):
    from datasets import Dataset

    # The first row alone shows the type of neither a paraphrase nor a score.
    rows = Dataset.from_dict({"id": [1, 2], "text": ["", "Please shut the door."]})
    mapped = rows.map(default, input_columns="text")
    assert mapped[1] == {
        "id": 2,
        "text": "Please shut the door.",
        **default("Please shut the door."),
    }
    assert mapped[0]["paraphrases"] == [] and len(pickle.dumps(default)) < 1000
    scored = mapped.select([1]).map(lambda row: score(row["source"], row["paraphrases"][0]["text"]))
    assert 0 < scored[0]["bert_ibleu"] < 100


def test_a_taggers_spans_are_kept(tiny, tiny_scorers, monkeypatch, tmp_path):
    monkeypatch.setattr(Paraphraser, "_scorers", tiny_scorers)
    text, spans = parse("Is the <tag>cheap hotel</tag> far from here?")
    train_tagger(tiny["encoder"], [(text, spans)], tmp_path, 0, epochs=30, batch_size=1, lr=0.01)
    protected = []

    def record(backbone, sources, *_, **__):
        protected.append([span for source in sources for span in source.spans.values()])
        return [{} for _ in sources]

    monkeypatch.setattr("paralab.paraphraser.decode_protected", record)
    paraphraser = Paraphraser(tiny["t5"], keep_entities=False, tagger=tmp_path)
    pickle.loads(pickle.dumps(paraphraser))(text, keep="here")
    assert protected[0] == ["cheap hotel", "here"]
    with pytest.raises(InputError, match="cannot load the model .*nowhere"):
        Paraphraser(tiny["t5"], tagger=tmp_path / "nowhere").load()
