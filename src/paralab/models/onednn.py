"""Training's matrix products through oneDNN.

torch hands fp32 products to MKL, which leaves AVX-512 unused on AMD processors. oneDNN, which
torch also ships, uses it on any.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode


def serves(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`x @ weight.T + bias`, without gradients."""
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x, weight)
        return product(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        for_x, for_weight, for_bias = ctx.needs_input_grad
        rows = gradient.reshape(-1, len(weight))
        return (
            product(gradient, weight.T) if for_x else None,
            product(rows.T, x.reshape(len(rows), -1).T) if for_weight else None,
            rows.sum(0) if for_bias else None,
        )


class OneDnnLinears(TorchFunctionMode):
    """Within this context, linear layers run forward and backward on oneDNN where it serves."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and len(args) == 3 and serves(args[0].device):
            return _Linear.apply(*args)
        return func(*args, **(kwargs or {}))
