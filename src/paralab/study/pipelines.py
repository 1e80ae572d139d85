"""One pipeline file for each study, so that each has a lock file of its own."""

from pathlib import Path

from paralab.errors import InputError

_STARTER = "vars: [{study: starter, root: .}]"
_CHECK = "always_changed: false"


def pipeline_path(study: str, root: Path) -> Path:
    return root / "dvc.yaml" if study == "starter" else root / "studies" / study / "dvc.yaml"


def pipeline_text(study: str, root: Path) -> str:
    """The root `dvc.yaml`, pointed at another study."""
    text = (root / "dvc.yaml").read_text(encoding="utf-8")
    if study == "starter":
        return text
    if _STARTER not in text or _CHECK not in text:
        raise InputError(f"dvc.yaml must keep the lines `{_STARTER}` and `{_CHECK}`")
    text = text.replace(_STARTER, f"vars: [{{study: '{study}', root: ../..}}]")
    text = text.replace(_CHECK, "always_changed: true")
    return "# Generated from the root dvc.yaml by `python -m paralab.study sync`.\n" + text


def sync(study: str, root: Path, text: str) -> None:
    path = pipeline_path(study, root)
    if not path.is_file() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
