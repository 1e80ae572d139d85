"""The parts of paper B's experiments: splits, scores, controls, the auto tagger, the substitute."""

import re
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from project import ROOT
from tiny import CHINESE, SENTENCES

import measures
from characters import add_characters
from columns import examples_of
from paralab.errors import InputError
from paralab.loss import IGNORE
from paralab.models.backbone import Backbone
from paralab.models.entities import EntityTagger
from paralab.tagging import Span, content_runs, insert, parse
from paralab.text.words import word_offsets, words
from practice import content_words, with_names
from selective import load_plan
from tagger_training import token_labels, train_tagger


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    with_entities:", "    with_entites:", "selective.mscoco.with_entites: unknown key"),
        ("with_entities: ", "with_entities: 99", "with_entities must be at most pairs"),
        ("    names:", "    ner: a/b\n    names:", "selective.atec: give either ner"),
        ("w: [0.0, 0.3, 0.6]", "w: [0.3, 0.6]", "must hold 0"),
        ("w: [0.0, 0.3, 0.6]", "w: [0.0, 0.95]", "at most 1 − finetune.smoothing"),
        ("study: ablation", "study: paranmt", "must be a study on qqp"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, old, new, message):
    text = (ROOT / "params.yaml").read_text()
    assert old in text
    (tmp_path / "params.yaml").write_text(text.replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        load_plan(tmp_path)


def test_every_ordered_pair_is_an_example():
    found = examples_of([("a", "b", "c")], 0)
    assert sorted(e.source + e.target for e in found) == ["ab", "ac", "ba", "bc", "ca", "cb"]
    assert all(sorted(e.cluster) == ["a", "b", "c"] for e in found)


@pytest.mark.parametrize(
    ("candidate", "references", "expected"),
    [
        ("a b c d e f", ["A b, c"], 1.0),  # recall: extra words are free
        ("a b", ["x y", "a b c d e"], 0.25),
        ("a b a b", ["a b x a b x a b"], 2 / 7),
        ("花呗还款", ["花呗怎么还款"], 0.4),
        ("a", ["a"], 0.0),
    ],
)
def test_rouge2_recall(candidate, references, expected):
    assert measures.rouge2_recall(candidate, references) == pytest.approx(expected)


def test_the_scores_of_table_one():
    clusters = [("a b c", "b c d e f"), ("x y z", "p q")]
    spans = [[Span(0, 1), Span(4, 5)], [Span(0, 1)]]
    found = measures.scorecard(clusters, ["b c", "X y z!"], spans).totals()
    assert found == dict(
        r=12.5, r_f1=20.0, r_vs_s=75.0, copies=50.0, tags_kept=33.33, tags_kept_reworded=50.0, n=2
    )


def test_scripts_are_counted_outside_the_spans():
    sources, texts = ["花呗怎么还"], ["how to 还 花呗 in 2 дня"]
    card = measures.scorecard([[*sources, "x"]], texts)
    measures.add_scripts(card, sources, texts, [[Span(0, 2)]])
    assert (card.totals()["chinese"], card.totals()["latin"]) == (20, 60)


def test_a_span_is_right_only_with_both_ends():
    rows = measures.matches(
        [[Span(0, 3), Span(5, 8)], []], [[Span(0, 3), Span(5, 9)], [Span(0, 1)]]
    )
    assert (measures.f1(rows), measures.f1(rows[1:])) == (40, 0)


def test_the_rule_tags_runs_of_content_words():
    text = "A brown dog, running in the park"
    expected = "A <tag>brown dog</tag>, <tag>running</tag> in the <tag>park</tag>"
    assert insert(text, content_runs(text)) == expected


@given(st.sampled_from([*SENTENCES[:50], CHINESE]), st.integers(0, 99))
def test_moved_spans_keep_their_lengths_and_stay_apart(text, seed):
    spans = content_runs(text)
    found = measures.moved(text, spans, Random(seed))
    old, new = (sorted(len(words(span.of(text))) for span in own) for own in (spans, found))
    assert new == old and all(a.end <= b.start for a, b in zip(found, found[1:], strict=False))


@pytest.mark.parametrize("seed", range(5))
def test_a_made_up_name_replaces_a_shared_word_on_both_sides(seed):
    pair = "A dog and a dog chase a ball in the park.", "In a park, one dog has a ball-shaped toy."
    stock = content_words(["The tin walrus in 2 hats"])
    assert stock == ["hats", "tin", "walrus"]
    source, target = with_names(*pair, stock, Random(seed))
    (_, ball, park), (_, other_park, other_ball) = (
        re.match(
            pattern.replace("_", '("?<tag>(?:(?:Hats|Tin|Walrus) ?){1,3}</tag>"?)'), text
        ).group(0, 1, 2)
        for pattern, text in (
            ("A dog and a dog chase a _ in the _.", source),
            ("In a _, one dog has a _-shaped toy.", target),
        )
    )
    assert (ball, park) == (other_ball, other_park)


def test_a_pair_that_shares_no_word_gets_no_name():
    pair = "A cat on the mat.", "The kitten is on a rug."
    assert with_names(*pair, ["tin"], Random(0)) == pair


def test_a_moved_span_can_land_anywhere():
    places = {measures.moved("a b c d", [Span(0, 3)], Random(seed))[0] for seed in range(30)}
    assert places == {Span(0, 3), Span(2, 5), Span(4, 7)}


def test_only_a_words_first_subword_has_a_label():
    text, spans = parse("a <tag>cheap hotel</tag>?")
    tokens = [(0, 0), (0, 1), (2, 4), (4, 7), (8, 13), (13, 14), (0, 0)]
    assert token_labels(text, spans, tokens) == [IGNORE, 0, 1, IGNORE, 2, IGNORE, IGNORE]


def test_the_auto_tagger_learns_what_it_is_shown(tiny, tmp_path):
    texts = ["Is the <tag>cheap hotel</tag> far?", "<tag>Paris</tag> is <tag>big</tag>.", "It is."]
    examples = list(map(parse, texts))
    train_tagger(tiny["encoder"], examples, tmp_path, 0, epochs=40, batch_size=3, lr=0.01)
    sources = [text for text, _ in examples]
    assert list(map(insert, sources, EntityTagger(tmp_path)(sources))) == texts
    with pytest.raises(InputError, match="nothing to learn"):
        train_tagger(tiny["encoder"], examples[2:], tmp_path, 0, 1, 1, 0.01)


def test_a_classifier_of_sentences_is_no_tagger(tmp_path, tiny):
    model = EntityTagger(tiny["ner"])
    model.tokenizer.save_pretrained(tmp_path)
    config = model.model.config
    config.id2label = {0: "sad", 1: "glad"}
    type(model.model)(config).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="is no tagger"):
        EntityTagger(tmp_path)


def test_added_characters_change_nothing_else(tiny, tmp_path):
    add_characters(tiny["t5"], "".join(sorted(set(CHINESE + "a "))), 0, tmp_path)
    old, new = Backbone.load(tiny["t5"]), Backbone.load(tmp_path, "zh")
    text = f"{CHINESE[:4]}a,{CHINESE[4:]}"
    assert new.vocabulary.decode(new.vocabulary.tokens(text)) == text
    assert len(new.vocabulary.tokens(CHINESE)) == 1 + len(word_offsets(CHINESE)) + 1
    assert not {*new.vocabulary.tokens(text)} & {*new.vocabulary.banned(False)}
    assert new.vocabulary.tokens(SENTENCES[0]) == old.vocabulary.tokens(SENTENCES[0])
    assert new.vocabulary.tags == old.vocabulary.tags
    known = len(old.vocabulary.tokenizer)
    before, after = (one.model.get_input_embeddings().weight for one in (old, new))
    assert torch.equal(before[:known], after[:known])
    assert after[known:].std().item() == pytest.approx(before.std().item(), rel=0.2)
    with pytest.raises(InputError, match="set selective.substitute to null"):
        add_characters(tiny["mbart"], CHINESE, 0, tmp_path)


def test_the_captions_of_an_image_are_drawn_together():
    clusters, spans = [["a b", "x"]] * 3, [[Span(0, 1)]] * 3
    card = measures.scorecard(clusters, ["a b", "a c", "d"], spans)
    grouped = measures.by_cluster(card, [4, 4, 7])
    assert grouped.columns["tags_kept"][0].tolist() == [[2, 2], [0, 1]]
    assert all(grouped.totals()[name] == card.totals()[name] for name in measures.SPANS)
