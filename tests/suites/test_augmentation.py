from random import Random

import controls
from intents import draw, slots_of, values_of
from learners import f1, train_and_test

ROW = {"text": "fly to new york on monday", "tags": "O O B-to I-to O B-day", "label": "fly"}


def test_slots_are_read_as_conll_does():
    tags = ["I-a", "I-a", "B-a", "O", "I-a", "I-b"]
    assert slots_of(tags) == {("a", 0, 1), ("a", 2, 2), ("a", 4, 4), ("b", 5, 5)}


def test_a_random_edit_changes_the_text_and_no_slot():
    edited = [controls.edited(ROW, Random(seed)) for seed in range(20)]
    assert all(values_of(row) == values_of(ROW) and row != ROW for row in edited)
    assert {len(row["text"].split()) for row in edited} == {5, 6, 7}


def test_a_draw_has_so_many_of_each_intent():
    rows = [{"label": label} for label in "aaaabbbbc"]
    assert [rows[i]["label"] for i in draw(rows, 2, Random(0))] == list("aabbc")


def test_intents_score_their_accuracy_and_slots_their_f1():
    train = [{"text": "play jazz", "label": "music"}, {"text": "wake me", "label": "alarm"}]
    test = [*train, {"text": "play rock", "label": "music"}, {"text": "wake up", "label": "music"}]
    assert f1(train_and_test(train, train, test, None, [1.0])) == 75
    half = ROW | {"tags": "O O B-to O O B-day"}
    assert f1(train_and_test([ROW], [ROW], [half], None, [0.01])) == 50
