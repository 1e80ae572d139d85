"""Paraphrase generation: Dynamic Blocking, protected spans, and the metrics that judge them."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from paralab.aliases import Aliases
from paralab.errors import InputError

if TYPE_CHECKING:
    from paralab.decoding.processor import DynamicBlockingProcessor
    from paralab.paraphraser import Paraphraser
    from paralab.scoring import score
    from paralab.training_set import augment

__version__ = "0.1.0"
__all__ = ["DynamicBlockingProcessor", "InputError", "Paraphraser", "augment", "score"]
sys.meta_path.insert(0, Aliases())

# Importing torch takes seconds, which `paralab --help` must not pay.
_LAZY = {
    "DynamicBlockingProcessor": "paralab.decoding.processor",
    "Paraphraser": "paralab.paraphraser",
    "augment": "paralab.training_set",
    "score": "paralab.scoring",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'paralab' has no attribute {name!r}")
