"""`augment`, with a paraphraser that turns a sentence round, and once with the real one."""

import pandas as pd
import pytest
from datasets import ClassLabel, Dataset, DatasetDict, Features, List, Value
from turner import Turner

from paralab import InputError, augment, training_set
from paralab.text import slots


@pytest.fixture(autouse=True)
def turner(monkeypatch, request):
    if not request.node.get_closest_marker("hub"):
        monkeypatch.setattr(training_set, "Paraphraser", Turner)


def added(rows, **options):
    return augment(rows, n=1, **options)[len(rows) :]


def test_the_rows_come_first_and_each_paraphrase_has_its_labels_and_its_row():
    rows = [{"text": "wake me up", "label": 3}, {"text": "play jazz", "label": None}]
    assert augment(rows, n=2) == [
        *(row | {"source_row": None} for row in rows),
        {"text": "up me wake", "label": 3, "source_row": 0},
        {"text": "now up me wake", "label": 3, "source_row": 0},
        {"text": "jazz play", "label": None, "source_row": 1},
        {"text": "now jazz play", "label": None, "source_row": 1},
    ]


def test_nothing_doubted_and_no_repeat_of_any_row_is_offered():
    texts = ["a doubtful one", "one two", "Two, one!", "x y", "x y"]
    assert added([{"text": text} for text in texts]) == [{"text": "y x", "source_row": 3}]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("fly [new york](to) [today](day)", "[today](day) [new york](to) fly"),
        ('to [rome]{"entity": "city"} go', 'go [rome]{"entity": "city"} to'),
        ("find <tag>cheap hotel</tag>", "<tag>cheap hotel</tag> find"),
        ("see ![map](a.png)", "![map](a.png) see"),
    ],
)
def test_inline_slots_go_out_as_they_came_in(source, expected):
    assert added([{"text": source}])[0]["text"] == expected


@pytest.mark.parametrize("form", [str, str.split])
def test_bio_tags_follow_their_words(form):
    row = {"text": form("fly to new york today please"), "bio": form("O O B-to I-to B-day O")}
    [new] = added([row])
    assert new["text"] == form("please new york today to fly")
    assert new["bio"] == form("O B-to I-to B-day O O")


def test_two_slots_with_one_value_are_told_apart_by_their_surroundings():
    source, marks = slots.read_inline("rate it [5](value) out of [5](best) please")
    text = "out of 5 please rate it 5"
    places = slots.find_again(source, list(marks), text)
    moved = {places[span]: mark for span, mark in marks.items()}
    assert slots.write_inline(text, moved) == "out of [5](best) please rate it [5](value)"


def test_a_slot_whose_words_now_stand_twice_is_not_guessed_at():
    texts = [row["text"] for row in augment([{"text": "leave [now](time)"}], n=2)]
    assert texts == ["leave [now](time)", "[now](time) leave"]


def test_the_model_is_shown_a_question_as_one_and_a_rating_as_a_whole(monkeypatch):
    monkeypatch.setattr(Turner, "seen", [])
    texts = ["is it hot", "rate it [one](value) out of [6](best)"]
    new = [row["text"] for row in added([{"text": text} for text in texts])]
    assert Turner.seen == ["is it hot?", "rate it <tag>one out of 6</tag>"]
    assert new == ["hot it is", "[one](value) out of [6](best) it rate"]


def test_marks_stand_alone_only_where_the_source_had_them_so():
    text, tagged = slots.read_bio(["to", "rome"], ["O", "B-city"])
    for tokenised, words in ((True, ["now", "?"]), (False, ["now?"])):
        found = slots.write_bio(f"{text}, now?", tagged, tokenised)
        assert [word for word, _ in found] == ["to", "rome", ",", *words]


def test_a_row_that_cannot_be_read_is_kept_and_named(caplog):
    rows = [{"text": text, "tags": "O B-x"} for text in ("a b", "c d e", None, "f g")]
    assert [row["source_row"] for row in augment(rows, n=1)] == [None] * 4 + [0, 3]
    assert "row 1 gets no paraphrase: 3 words but 2 tags" in caplog.text and "row 2" in caplog.text


def test_a_class_that_looks_like_a_tag_is_a_label():
    [new] = added([{"text": "buy shoes", "label": "E-commerce"}])
    assert new["label"] == "E-commerce"


def test_a_dataset_keeps_its_features_and_a_dataframe_stays_one():
    names = ClassLabel(names=["B-city", "O"])
    features = Features(tokens=List(Value("string")), ner=List(names), label=ClassLabel(2))
    data = Dataset.from_dict({"tokens": [["to", "rome"]], "ner": [[1, 0]], "label": [1]}, features)
    more = augment(data, "tokens", n=1)
    assert more[1] == {"tokens": ["rome", "to"], "ner": [0, 1], "label": 1, "source_row": 0}
    assert more.features == {**features, "source_row": Value("int64")}
    frame = augment(pd.DataFrame({"text": ["a b"], "source_row": [7]}), n=1)
    assert frame.iloc[1].tolist() == ["b a", 7, 0] and frame.columns[-1] == "source_row_2"


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (["a text"], {}, "a list of dicts"),
        ([], {}, "at least one row"),
        (DatasetDict(), {}, "pass one split"),
        ([{"words": "a"}], {}, "no column 'text'"),
        ([{"text": "a b"}], {"rank": "bert-ibleu"}, "no option 'rank'"),
        ([{"text": "a b", "x": "O O", "y": "O B-y"}], {}, "'y' has a value for each word"),
        ([{"text": "a b", "x": [1, 2]}, {"text": "c", "x": [0]}], {}, "'x' has a value for each"),
    ],
)
def test_what_cannot_be_done_is_named(data, options, message):
    with pytest.raises(InputError, match=message):
        augment(data, **options)


@pytest.mark.hub
def test_the_bundled_model_keeps_slots_and_lower_case():
    row = {"text": "i want to book a table for [two](party) in [lisbon](city)", "label": "book"}
    _, *new = augment([row])
    assert new
    for own in new:
        assert "[two](party)" in own["text"] and "[lisbon](city)" in own["text"]
        assert own["text"].islower() and own["label"] == "book"
