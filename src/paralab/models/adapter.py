"""A trained model as a small file: what LoRA changed in a backbone, without the backbone.

Training merges LoRA into the weights, so the factors are recovered from the difference. Applying
them is one product for each matrix, and needs no further library.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from paralab.errors import InputError

FILE = "adapter.safetensors"


@torch.no_grad()
def save_adapter(base: Any, tuned: Any, rank: int, folder: Path) -> None:
    """For each matrix that differs, two factors in fp16; or its rows, if just a few differ."""
    tensors, before = {}, dict(base.named_parameters())
    for name, weight in tuned.named_parameters():
        change = (weight - before[name]).cpu()
        rows = change.reshape(len(change), -1).any(1).nonzero()[:, 0]
        if len(rows) > rank and change.dim() == 2:
            u, s, v = torch.linalg.svd(change, full_matrices=False)
            if s[rank:].norm() > 0.01 * s.norm():
                raise InputError(f"{name} has changed by more than LoRA of rank {rank} could")
            root = s[:rank].sqrt()
            tensors[f"{name}:left"] = (u[:, :rank] * root).half()
            tensors[f"{name}:right"] = (root[:, None] * v[:rank]).half()
        elif len(rows):
            tensors[f"{name}:rows"], tensors[f"{name}:values"] = rows, weight.cpu()[rows]
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, folder / FILE)


@torch.no_grad()
def apply_adapter(model: Any, folder: Path) -> None:
    try:
        tensors = load_file(folder / FILE, str(model.device))
        for key, tensor in tensors.items():
            name, _, part = key.partition(":")
            if part == "left":
                model.get_parameter(name).add_(tensor.float() @ tensors[f"{name}:right"].float())
            elif part == "rows":
                model.get_parameter(name)[tensor] = tensors[f"{name}:values"]
    except (OSError, SafetensorError, AttributeError, LookupError, RuntimeError) as error:
        raise InputError(
            f"the adapter in {folder} is damaged, or is for another backbone: {error}"
        ) from error
