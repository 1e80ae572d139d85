"""From a text to its sentences and back, with a scripted rewording in the model's place."""

import re
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paralab.tagging import insert
from paralab.text.paragraphs import take_apart
from paralab.text.protection import automatic_spans, symbols
from paralab.text.sentences import split_sentences

GUIDE = Path(__file__).with_name("guide.md").read_text()


def reworded(source, layout="lines", keep=()):
    """The result if a model wrote "new" for every "old" that is not protected."""
    paragraph = take_apart(source, keep, "en", layout)
    for sentence in paragraph.sentences:
        marked = insert(sentence.text, sentence.spans)
        text = re.sub("<tag>(.*?)</tag>|old", lambda m: m[1] or "new", marked, flags=re.S)
        sentence.paraphrases = [(text, 0.5)]
    return paragraph.result(1)


def best(*arguments, **options):
    return reworded(*arguments, **options)["paraphrases"][0]["text"]


WORDS = st.lists(st.sampled_from(["old", "red", "tram"]), min_size=1, max_size=3).map(" ".join)
FRAMES = st.sampled_from(
    [
        "**@**",
        "_@_",
        "~~@~~",
        "[@](old/a.html)",
        "![@](a.png 'old')",
        "[@](old entity)",
        "<b>@</b>",
        "{{ @ }}",
        '<a href="old">@</a>',
        "{n, plural, one {@} other {old}}",
        "{% if old %}@{% endif %}",
        "old(@, 2)",
    ]
)
MARKUP = st.one_of(
    st.builds(
        lambda outer, inner, words: outer.replace("@", f"a {inner.replace('@', words)} b"),
        FRAMES,
        FRAMES,
        WORDS,
    ),
    st.builds(lambda frame, words: frame.replace("@", words), FRAMES | st.just("`@`"), WORDS),
    st.builds(
        "{}old{}".format, st.sampled_from([*"@#$%^+=|/\\", "--", "::"]), st.text("-_1/", max_size=2)
    ),
)


@given(
    st.lists(st.tuples(WORDS, MARKUP, st.sampled_from([" ", ", ", ".\n"])), min_size=1, max_size=3)
)
def test_the_words_around_generated_markup_change_and_nothing_else(parts):
    source = "".join(f"Take {words} {markup}{gap}" for words, markup, gap in parts)
    expected = "".join(f"Take {w.replace('old', 'new')} {markup}{gap}" for w, markup, gap in parts)
    assert best(source) == expected and symbols(expected) == symbols(source)


@given(MARKUP, st.sampled_from("[]()*_`<>{}#|-x"), st.booleans())
def test_whatever_is_stuck_to_generated_markup_is_noticed(markup, stray, before):
    spoilt = stray + markup if before else markup + stray
    assert symbols(f"Take {spoilt} now.") != symbols(f"Take {markup} now.")


@pytest.mark.parametrize(
    "fixed",
    [
        "    make old all",
        "\tmake old all\n\n\tand old",
        "~~~\nmake old all\n\nold\n~~~",
        "```sh\nmake old all\n```",
        "<pre>\nmake old\n\nold\n</pre>",
        "| old | b |\n|---|---|\n| an old one | c |",
    ],
)
@pytest.mark.parametrize("layout", ["lines", "paragraphs", "markdown"])
def test_code_and_tables_stay(fixed, layout):
    assert (
        best(f"Run old:\n\n{fixed}\n\nIt is old.", layout) == f"Run new:\n\n{fixed}\n\nIt is new."
    )


@pytest.mark.parametrize(
    "text",
    [
        "    It is old.",
        "\n    It is old.\n\n    So old.\n",
        "A title\n\n\tIt is old.\nSo old.",
    ],
)
@pytest.mark.parametrize("layout", ["lines", "paragraphs"])
def test_in_plain_text_an_indent_does_not_hide_prose(text, layout):
    assert best(text, layout) == text.replace("old", "new")


def test_no_sentence_runs_across_a_block_tag():
    paragraph = take_apart("<ul><li>One <b>a</b></li><li>Two<br>Use <address></li></ul>", [], "en")
    assert [one.text for one in paragraph.sentences] == ["One <b>a</b>", "Two", "Use <address>"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_document_comes_back_with_only_its_prose_changed(line_end):
    """In the guide, "old" is prose, and "gold" is not."""
    source = GUIDE.replace("\n", line_end)
    expected = re.sub(r"\bold", "new", source).replace("<tag>", "").replace("</tag>", "")
    assert best(source, "markdown") == expected


def test_code_may_spell_out_a_tag():
    source = "Write `<tag>` for old.\n\n```xml\n<tag>a</tag>\n```\n\nIt is "
    assert best(source + "old.", "markdown") == source + "new."


WRAPPED = "The committee decided that the old building would\nbe finished before the winter."


def test_a_wrapped_sentence_is_one_sentence_or_gets_a_note():
    assert len(take_apart(WRAPPED, [], "en").sentences) == 2
    assert "hard-wrapped" in reworded(WRAPPED)["note"]
    [sentence] = take_apart(WRAPPED, [], "en", "paragraphs").sentences
    assert sentence.text == WRAPPED.replace("\n", " ")
    assert reworded(WRAPPED, "paragraphs")["note"] is None
    assert reworded("how do i get a new card for my account\nwhere is my order")["note"] is None


def test_wrapping_again_starts_no_list_and_breaks_no_span():
    paragraph = take_apart("> Aa bb\n> cc dd", ["x y z"], "en", "markdown")
    paragraph.sentences[0].paraphrases = [("aaaaa - bbbbb 1. cc `d e f` x y z", 0.5)]
    assert paragraph.wording(0)[0] == "> aaaaa -\n> bbbbb 1.\n> cc `d e f`\n> x y z"


@pytest.mark.parametrize(
    ("source", "read", "written", "expected"),
    [
        ("DO NOT FEED THEM.", "Do not feed them.", "Don't feed them.", "DON'T FEED THEM."),
        ("MAY I SEE %s?", "May I see %s?", "Can I see %s?", "CAN I SEE %s?"),
        ("I **agree**.", None, "I do **agree**.", "I do **agree**."),
        ("how do i pay", None, "So, how can I pay?", "so how can i pay"),
        ("well, i pay {Name}.", None, "Well, I will pay {Name}.", "well, i will pay {Name}."),
        ("come at 8 a.m.", None, "Arrive at 8 a.m.", "arrive at 8 a.m."),
        ("%s is here.", None, "Here is %s.", "Here is %s."),
        ("Get the app", None, "Download the app.", "Download the app"),
        ("Run this:", None, "Do this.", "Do this:"),
    ],
)
def test_capitals_and_punctuation_stay_as_the_writer_had_them(source, read, written, expected):
    paragraph = take_apart(source, [], "en")
    assert paragraph.sentences[0].text == (read or source)
    paragraph.sentences[0].paraphrases = [(written, 0.5)]
    assert paragraph.wording(0)[0] == expected


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("driver's manual", "driver’s manual"),
        ("driver’s manual", "driver's\xa0 manual"),
        ("café", "cafe\u0301"),
        ("cafe\u0301", "café"),
        ("file", "ﬁle"),
        ("e-mail box ", "e‑mail bo\u200bx"),
    ],
)
def test_keep_matches_however_the_phrase_is_typed(typed, written):
    [sentence] = take_apart(f"Get a {written}, or two", [typed], "en").sentences
    assert [span.of(sentence.text) for span in sentence.spans] == [written]


def steps(function, text):
    """How many lines of Python the call runs."""
    count, before = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    function(text[:100])  # whatever loads or compiles once
    sys.settrace(trace)
    try:
        function(text)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("unit", ["Pay 5 to **me** now. ", "1, ", "[a(", "<b>*a ", "- a\n  b\n"])
@pytest.mark.parametrize(
    "scan",
    [
        automatic_spans,
        split_sentences,
        lambda text: take_apart(text, ["a"], "en"),
        lambda text: take_apart(text, ["a"], "en", "markdown"),
    ],
)
def test_the_scans_grow_in_line_with_length(scan, unit):
    short, long = (steps(scan, unit * (length // len(unit))) for length in (750, 3000))
    assert long < 5.5 * short


def spans_of(paragraph):
    [best] = paragraph.result(1)["paraphrases"]
    assert all(best["text"][own["start"] : own["end"]] == own["text"] for own in best["spans"])
    return [(own["text"], own["start"]) for own in best["spans"]]


def test_each_span_has_its_place_in_the_paraphrase_in_the_sources_order():
    paragraph = take_apart("Pay $5. Take <tag>tea</tag> to {city}.", [], "en")
    paragraph.sentences[1].paraphrases = [("Bring {city} some tea.", 1.0)]
    assert spans_of(paragraph) == [("$5", 4), ("tea", 26), ("{city}", 14)]


def test_the_places_hold_in_a_document_that_is_wrapped_again():
    text = "# Title\n\n> We wait for\n> <tag>the big\n> bus</tag> here.\n\nPay for\nit with $5.\n"
    document = take_apart(text, [], "en", "markdown")
    document.sentences[1].paraphrases = [("Use $5 when you come to pay.", 1.0)]
    assert [text for text, _ in spans_of(document)] == ["the big\n> bus", "$5"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [("Put on some BBC news", "put on some BBC news"), ("BBC news, please", "BBC news, please")],
)
def test_a_sentence_that_starts_in_lower_case_still_does(written, expected):
    paragraph = take_apart("play the BBC news", [], "en")
    paragraph.sentences[0].paraphrases = [(written, 1.0)]
    assert paragraph.wording(0)[0] == expected
