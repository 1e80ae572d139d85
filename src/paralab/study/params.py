"""Reading a section's settings from `params.yaml`."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from paralab.errors import InputError
from paralab.files.storage import FORMAT
from paralab.settings import Section, Study, explain

# The sections that have stages and settings of their own.
SUITES = ("experiments", "selective", "judge", "release", "augmentation", "lab")
Settings = TypeVar("Settings", bound=Section)
Changes = Mapping[str, Any]  # part of a study's section


def project_root() -> Path:
    """The nearest folder, from the working directory up, that has a `params.yaml`."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "params.yaml").is_file():
            return folder
    raise InputError(f"there is no params.yaml in {Path.cwd()} or above it")


_parse = lru_cache(maxsize=8)(lambda content: YAML(typ="safe").load(content))


def read_yaml(path: Path) -> Any:
    """DVC's own parser, so that both read 1e-4 as a number and refuse a key given twice."""
    try:
        return deepcopy(_parse(path.read_bytes()))
    except YAMLError as error:
        raise InputError(
            f"{path.name} is not valid YAML: {' '.join(str(error).split())}"
        ) from error


def sections(root: Path) -> dict[str, Any]:
    """The studies and the suites, by name."""
    content = read_yaml(root / "params.yaml")
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise InputError(f"params.yaml must hold `format: {FORMAT}` and a section for each study")
    for name in content:  # A name becomes a folder and a word in a command.
        if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]*", name)):
            raise InputError(f"params.yaml: the study name {name!r} may hold only a-z, 0-9 and _")
    return content


def load_section(name: str, kind: type[Settings], root: Path) -> Settings:
    if name not in (found := sections(root)):
        raise InputError(f"params.yaml has no study {name!r}, only {', '.join(found)}")
    return _validated(kind, found[name], name)


def load_study(name: str, root: Path) -> Study:
    study = load_section(name, Study, root)
    if name == "starter" and study.prepare.corpus != "starter":
        raise InputError(
            "params.yaml: starter.prepare.corpus must stay starter. "
            "For another corpus, copy the section under a new name"
        )
    return study


def vary(study: Study, changes: Changes, place: str = "changes") -> Study:
    """`study` with some settings replaced: `vary(study, {"corrupt": {"deletion": 0.2}})`."""
    return _validated(Study, merged(study.model_dump(), changes), place)


def merged(settings: Changes, changes: Changes) -> dict[str, Any]:
    found = dict(settings)
    for key, value in changes.items():
        nests = isinstance(value, dict) and isinstance(settings.get(key), dict)
        found[key] = merged(settings[key], value) if nests else value
    return found


def _validated(kind: type[Settings], content: object, place: str) -> Settings:
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        raise InputError(f"params.yaml: {explain(error, place)}") from None
