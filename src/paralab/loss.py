"""Label-smoothed cross-entropy with the diversity term (paper B, equation 1)."""

from collections.abc import Sequence

import torch

from paralab.errors import InputError

IGNORE = -100  # a label that carries no loss: padding, or a token that the decoder is given


def copied_positions(
    source: Sequence[int], target: Sequence[int], exempt: Sequence[bool]
) -> list[bool]:
    """The indicator [t_j = s_j], off wherever the target is `exempt` (spans and their tags).

    Pass the sentences' own tokens: a language code in front would shift the positions.
    """
    return [j < len(source) and t == source[j] and not exempt[j] for j, t in enumerate(target)]


def diversity_loss(
    logits: torch.Tensor,
    labels: torch.Tensor,
    copied: torch.Tensor,
    smoothing: float = 0.1,
    w: float = 0.3,
) -> torch.Tensor:
    """The mean of (1 − ε)·NLL_j + ε·mean_v(−log q(v)) − w·[t_j = s_j]·NLL_j over the labels.

    `logits` is [batch, length, vocabulary]; `labels` and `copied` are [batch, length].
    """
    if not (0 <= smoothing < 1 and w >= 0 and w + smoothing <= 1):
        raise InputError(
            f"w = {w} with smoothing {smoothing}: both must be at least 0 and w at most "
            "1 − smoothing, or the loss rewards getting copied tokens wrong"
        )
    real = labels != IGNORE
    log_q = logits.float().log_softmax(-1)
    nll = -log_q.gather(-1, labels.clamp(min=0).unsqueeze(-1)).squeeze(-1)
    loss = (1 - smoothing - w * copied) * nll
    if smoothing:
        loss = loss - smoothing * log_q.mean(-1)
    return loss[real].mean()
