"""Faster matrix products: pre-packed fp32, int8 or bf16 for inference, and bf16 for training."""

import warnings
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import nn

from paralab.errors import InputError
from paralab.models import onednn
from paralab.settings import Precision


class PackedLinear(nn.Module):
    """fp32, with the weights laid out for oneDNN once instead of at every call."""

    weight = None  # T5 looks for this attribute

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 256)
        self.offset = None if linear.bias is None else linear.bias.detach()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return onednn.product(x, self.packed, self.offset)


class Int8Linear(nn.Module):
    """torch's dynamic int8, given rows of one magnitude.

    torch picks one scale for the whole batch, so one row with an outlier, which T5 has many of,
    would leave the others only a few levels.
    """

    weight = None

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        # T5's last states have a few huge dimensions, which the output matrix meets with tiny
        # columns. Evening out its columns removes most of int8's error.
        is_output = len(weight) > 8 * weight.shape[1]
        self.columns = weight.std(0).clamp(min=1e-12) if is_output else None
        weight = weight if self.columns is None else weight / self.columns
        scales = weight.abs().amax(1).clamp(min=1e-12) / 127
        with warnings.catch_warnings(action="ignore"):  # torchao's CPU kernels need a compiler
            zeros = torch.zeros(len(weight), dtype=torch.long)
            levels = torch.quantize_per_channel(weight, scales.double(), zeros, 0, torch.qint8)
            self.packed = torch.ops.quantized.linear_prepack(levels, None)
        self.offset = None if linear.bias is None else linear.bias.detach()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x if self.columns is None else x * self.columns
        scale = x.abs().amax(-1, keepdim=True).clamp_(min=1e-12)
        y = torch.ops.quantized.linear_dynamic(x / scale, self.packed, True).mul_(scale)
        return y if self.offset is None else y.add_(self.offset)


def check_precision(precision: Precision, device: torch.device) -> None:
    if precision == "int8" and device.type != "cpu":
        raise InputError(f"precision int8 is for CPUs; on {device.type} use bf16 or fp32")
    if precision == "bf16" and device.type == "cpu":
        raise InputError("precision bf16 is for GPUs; on a CPU use int8 or fp32")


def for_inference(model: Any, precision: Precision = "fp32") -> Any:
    """Convert `model` in place. It can then no longer be trained or saved."""
    check_precision(precision, model.device)
    if precision == "bf16":
        return model.to(torch.bfloat16)
    if precision == "int8" or onednn.serves(model.device):
        layer = Int8Linear if precision == "int8" else PackedLinear
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Linear:
                    setattr(parent, name, layer(child))
    return model


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bf16. Emulating it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def for_training(device: torch.device, mixed: bool) -> AbstractContextManager[Any]:
    """The context for a forward pass. The weights and the optimiser stay in fp32 either way."""
    if mixed and has_bf16(device):
        return torch.autocast(device.type, torch.bfloat16)
    return onednn.OneDnnLinears()
