"""The command line's grammar, and every check that needs no file and no model."""

import argparse
import codecs
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import paralab

_FORMAT_OF_ENDING = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv"}
_UNWRITTEN_ENDINGS = (".json", ".tsv", ".xlsx", ".xls", ".parquet")
_PARAPHRASE_EXAMPLES = """examples:
  paralab paraphrase "Is <tag>New York</tag> worth a visit in winter?" -n 3
  paralab paraphrase --input faq.xlsx --column question --output faq.csv
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"paralab: error: {message} (see {self.prog} --help)\n")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="paralab",
        description="Paraphrase text, enlarge a training set, or score paraphrases.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"paralab {paralab.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    paraphrase = commands.add_parser(
        "paraphrase",
        help="paraphrase texts or a file",
        description="Paraphrase texts, or each row of a file. Spans in <tag>...</tag> are kept.",
        epilog=_PARAPHRASE_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    paraphrase.add_argument("texts", nargs="*", metavar="TEXT", help="a sentence or a paragraph")
    _add_files(paraphrase)
    _add_settings(paraphrase, n=1)
    _add_choices(paraphrase)
    augment = commands.add_parser(
        "augment",
        help="enlarge a training set",
        description="Write a training set's rows, and then a row for each safe paraphrase, with "
        "the same labels. Slots, as [value](slot) or as a column of BIO tags, follow their words.",
        epilog="example: paralab augment --input train.csv --column text -n 3 --output more.csv",
        allow_abbrev=False,
    )
    _add_files(augment, required=True)
    _add_settings(augment, n=3)
    # Only the checker can vouch for a paraphrase, and it knows English alone.
    augment.set_defaults(texts=[], format="rows", rank="faithful", lang="en", layout=None)
    score = commands.add_parser(
        "score",
        help="score candidates against their sources",
        description="Score candidates. Row i of each file belongs to source i.",
        allow_abbrev=False,
    )
    _add_score(score)
    for command in commands.choices.values():
        _add_reading(command)
    arguments, rest = parser.parse_known_args(argv)
    command = commands.choices[arguments.command]
    if rest and (command is not paraphrase or any(word.startswith("-") for word in rest)):
        command.error(f"unrecognized arguments: {' '.join(rest)}")
    if command is paraphrase:
        arguments.texts += rest  # argparse takes only the first run of texts between options
        _check_paraphrase(arguments, paraphrase)
    elif command is augment:
        _check_texts(arguments, augment)
        if arguments.output == Path("-"):
            augment.error("--output needs a file")
    elif [arguments.sources, arguments.candidates, *arguments.references].count(Path("-")) > 1:
        score.error("only one file can be standard input")
    return arguments


def _add_files(parser: argparse.ArgumentParser, required: bool = False) -> None:
    add = parser.add_argument
    add(
        "--input",
        type=Path,
        required=required,
        metavar="FILE|-",
        help="text, CSV, TSV, JSON, JSON Lines, Parquet or xlsx; - is standard input",
    )
    add("--column", metavar="NAME", help="the input's column of text, if it has several")
    add(
        "--output",
        type=Path,
        required=required,
        metavar="FILE",
        help="write here; if interrupted, run the same command again to go on",
    )


def _add_settings(parser: argparse.ArgumentParser, n: int) -> None:
    add = parser.add_argument
    add("--model", metavar="DIR|HUB_ID", help="a trained model's folder, or a model on the hub")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="PHRASE",
        help="keep this phrase wherever it occurs; may be repeated",
    )
    add(
        "--no-keep-entities",
        dest="keep_entities",
        action="store_false",
        help="let the names of people, places and organisations change",
    )
    add(
        "--tagger",
        metavar="DIR|HUB_ID",
        help="also keep the spans that this token classifier finds, such as the auto tagger",
    )
    add("-n", type=_count, default=n, help=f"paraphrases for each input (default: {n})")
    add(
        "--change",
        type=_probability,
        default=0.5,
        metavar="P",
        help="from 0 to 1; higher changes more, and risks more (default: 0.5)",
    )
    add("--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")


def _add_choices(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--format",
        choices=("text", "jsonl", "csv"),
        help="default: by the ending of --output, or else text",
    )
    add(
        "--rank",
        choices=("faithful", "bert-ibleu"),
        default="faithful",
        help="how the best candidates are chosen (default: faithful)",
    )
    add(
        "--layout",
        choices=("lines", "paragraphs", "markdown"),
        help="whether a line break ends a sentence (default: markdown for .md, or else lines)",
    )
    add("--lang", default="en", metavar="L", help="the text's language (default: en)")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading files", "Each is worked out if it can be."
    ).add_argument
    add("--encoding", type=_encoding, metavar="NAME", help="such as utf-8, cp1250 or shift_jis")
    add(
        "--delimiter",
        type=_delimiter,
        metavar="CHAR|tab|none",
        help="what separates a table's cells; none reads whole lines",
    )
    add("--header", type=_header, metavar="ROW|none", help="the number of the header's row, from 1")


def _add_score(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--sources", type=Path, required=True, metavar="FILE", help="the original sentences")
    add("--candidates", type=Path, required=True, metavar="FILE", help="their paraphrases")
    add(
        "--references",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="paraphrases known to be good; may be repeated",
    )
    add("--lang", default="en", metavar="L", help="the text's language (default: en)")
    add("--meaning", action="store_true", help="add acceptable and meaning_kept, which are slow")
    add(
        "--format",
        choices=("text", "json", "jsonl"),
        default="text",
        help="jsonl gives a row for each sentence (default: text)",
    )


def _check_paraphrase(arguments: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    if arguments.texts and arguments.input:
        parser.error("give TEXT or --input, not both")
    if not arguments.texts and not arguments.input:
        parser.error("give TEXT, or --input FILE, or --input - for standard input")
    if arguments.column is not None and not arguments.input:
        parser.error("--column needs --input")
    _check_texts(arguments, parser)
    if arguments.input and arguments.input.suffix.lower() in (".md", ".markdown"):
        arguments.layout = arguments.layout or "markdown"
    if arguments.output in (Path("-"), Path("/dev/stdout")):
        arguments.output = None
    ending = arguments.output.suffix.lower() if arguments.output else ""
    if not arguments.format and ending in _UNWRITTEN_ENDINGS:
        parser.error(f"cannot write {ending} files; end --output in .csv, .jsonl or .txt")
    arguments.format = arguments.format or _FORMAT_OF_ENDING.get(ending, "text")


def _check_texts(arguments: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    if not all(phrase.strip() for phrase in arguments.keep):
        parser.error("--keep needs a phrase that is not blank")
    try:
        arguments.texts = [_decoded(text) for text in arguments.texts]
        arguments.keep = [_decoded(phrase) for phrase in arguments.keep]
    except UnicodeError:
        parser.error("an argument is not valid UTF-8")


def _decoded(argument: str) -> str:
    """In an ASCII locale, Python hands over the bytes of UTF-8 as stand-in characters."""
    if any("\ud800" <= character <= "\udfff" for character in argument):
        return os.fsencode(argument).decode("utf-8")
    return argument


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{text!r} is not an encoding, such as cp1252") from None
    return codecs.lookup(text).name


def _delimiter(text: str) -> str:
    delimiter = {"tab": "\t", "\\t": "\t", "none": ""}.get(text, text)
    if len(delimiter) > 1 or delimiter in ('"', "\n", "\r", " "):
        raise argparse.ArgumentTypeError(f"{text!r} is not a character such as ';', tab or none")
    return delimiter


def _header(text: str) -> int:
    return 0 if text == "none" else _count(text)


def _probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.5")
