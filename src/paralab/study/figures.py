"""A study's figures."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

PANELS = {
    "bert_ibleu": "BERT-iBLEU",
    "meaning_kept": "meaning kept, % (model-labelled)",
    "self_bleu": "self-BLEU (lower: more changed)",
}
CONTROLS = ("copy", "unrelated", "shuffled", "reference")


def scores(
    totals: Mapping[str, Mapping[str, float]], intervals: Mapping[str, Mapping[str, list[float]]]
) -> Figure:
    """Each system's main scores with their 95% intervals."""
    names = list(totals)
    panels = [metric for metric in PANELS if metric in totals[names[0]]]
    kinds = ["control" if name in CONTROLS else "model" for name in names]
    palette = {"control": "0.7", "model": sns.color_palette("colorblind")[9]}
    with sns.axes_style("whitegrid"):
        figure = Figure(figsize=(3.4 * len(panels) + 1, 4), layout="constrained")
        axes = figure.subplots(1, len(panels), sharey=True)
    for ax, metric in zip(axes, panels, strict=True):
        values = [totals[name][metric] for name in names]
        sns.barplot(x=values, y=names, hue=kinds, palette=palette, legend=False, ax=ax)
        ends = [intervals[name][metric] for name in names]
        ax.hlines(
            range(len(names)), [low for low, _ in ends], [high for _, high in ends], color="k"
        )
        ax.set(xlabel=PANELS[metric], xlim=(0, 100))
    figure.suptitle(f"{totals[names[0]]['n']} sources; grey: no model; lines: 95% intervals")
    return figure


def losses(curves: pd.DataFrame) -> Figure:
    """The loss of every step, from a table of stage, step and loss."""
    with sns.axes_style("whitegrid"):
        figure = Figure(figsize=(7, 3.2), layout="constrained")
        ax = figure.subplots()
    sns.lineplot(
        curves, x="step", y="loss", hue="stage", style="stage", palette="colorblind", ax=ax
    )
    ax.set(xlabel="training step", ylabel="loss, nats a token", ylim=(0, None))
    return figure
