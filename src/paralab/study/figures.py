"""Every figure, drawn from saved results. No stage depends on this module, so restyle it freely."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from paralab.files.storage import Row, read_record, write_json
from paralab.scorers.tally import MAIN, as_stored
from paralab.study.names import LABELS, SCORES, in_words
from paralab.study.params import SUITES
from paralab.study.pipelines import figure_files
from paralab.study.steps import Step, step_of
from paralab.study.systems import CONTROLS, FINAL

_HEADLINE = {"release": "bundled", "lab": "blocked"}  # in a study, the full method
_RANKED = "A model's output is the best of its candidates by BERT-iBLEU, which flatters that score."


def draw(section: str, name: str, root: Path) -> None:
    """Write a finished stage's figures, and the few scores that `dvc metrics` shows."""
    step, results = step_of(section, name, root), root / "results" / section
    if f"{section}/summary.json" in step.writes:
        row = json.loads((results / "metrics.json").read_bytes())[_HEADLINE.get(section, FINAL)]
        shown = {key: row[key] for key in as_stored((*MAIN, "n"), row) if key in row}
        write_json(results / "summary.json", shown)
    files = figure_files(section, name, step)
    for file, figure in zip(files, of_stage(section, step, root), strict=True):
        (root / file).parent.mkdir(exist_ok=True)
        figure.savefig(root / file, dpi=110)


def of_stage(section: str, step: Step, root: Path) -> list[Figure]:
    if not (step.writes and (step.figure or section not in SUITES)):
        return []
    if not step.figure:
        results = root / "results" / section
        return [scores(*load_scores(results)), losses(pd.read_csv(results / "losses.csv"))]
    result = read_record(root / "results" / step.writes[0])
    rows = [row for own in step.figure[1].split() for row in result["tables"].get(own, ())]
    figure, ranked = declared(step, rows), section == "experiments" and "bert_ibleu" in rows[0]
    size = f"Size: {result['size']}. Seed {result['seed']}."
    figure.supxlabel(f"{size}\n{_RANKED}" if ranked else size, fontsize="small")
    return [figure]


def declared(step: Step, rows: Sequence[Row]) -> Figure:
    kind, _, *arguments = step.figure
    kinds: dict[str, Any] = dict(dots=dots, curve=curve, trade_off=trade_off, frontier=frontier)
    return kinds[kind](rows, *arguments)


def load_scores(folder: Path) -> tuple[Row, Row]:
    """A study's totals and intervals, each by system and metric."""
    read_record(folder / "run.json")
    totals, intervals = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("metrics", "intervals")
    )
    return totals, intervals


def scores(totals: Row, intervals: Row) -> Figure:
    """Each system's main scores with their 95% intervals."""
    first, names = next(iter(totals.values())), list(map(in_words, totals))
    panels = [metric for metric in as_stored(MAIN, first) if metric in first]
    kinds = ["control" if name in CONTROLS else "model" for name in totals]
    palette = {"control": "0.7", "model": sns.color_palette("colorblind")[9]}
    figure, axes = _panels(len(panels), 4, sharey=True)
    for ax, metric in zip(axes, panels, strict=True):
        values = [own[metric] for own in totals.values()]
        sns.barplot(x=values, y=names, hue=kinds, palette=palette, legend=False, ax=ax)
        lows, highs = zip(*(intervals[name][metric] for name in totals), strict=True)
        ax.hlines(range(len(names)), lows, highs, color="k")
        size = first["n_judged" if metric in ("acceptable", "meaning_kept") else "n"]
        ax.set(xlabel=f"{LABELS[metric]}\n{size} sources", xlim=(0, 100))
    figure.suptitle(f"Grey: no model. Lines: 95% intervals.\n{_RANKED}", fontsize="medium")
    return figure


def losses(curves: pd.DataFrame) -> Figure:
    """From a table of stage, step and loss, and of dev_loss at the steps that have one."""
    figure, [ax] = _panels(1, 3.2)
    figure.set_figwidth(8)
    colours = sns.color_palette("colorblind")
    for (stage, own), colour in zip(curves.groupby("stage", sort=False), colours, strict=False):
        smoothed = own["loss"].rolling(max(1, len(own) // 15), center=True, min_periods=1).mean()
        ax.plot(own["step"], own["loss"], color=colour, linewidth=0.6, alpha=0.2)
        ax.plot(own["step"], smoothed, color=colour, label=in_words(stage))
        if "dev_loss" in own and len(dev := own.dropna(subset="dev_loss")):
            label = f"{in_words(stage)}, on dev"
            ax.plot(dev["step"], dev["dev_loss"], "o--", color=colour, markersize=4, label=label)
    ax.set_title("Lines: a moving mean. Faint: each step.", fontsize="medium")
    ax.set(xlabel="training step", ylabel="loss, nats a token", ylim=(0, None))
    figure.legend(loc="outside right center", fontsize="small")
    return figure


def _panels(count: int, height: float, **options: Any) -> tuple[Figure, Any]:
    with sns.axes_style("whitegrid"):
        figure = Figure(figsize=(3.1 * count + 3, height), layout="constrained")
        return figure, figure.subplots(1, count, squeeze=False, **options)[0]


def _points(rows: Sequence[Row], key: str) -> tuple[list[float], list[list[float]]]:
    """The values, and how far their intervals reach below and above."""
    found = [row[key] for row in rows]
    below = [max(0, own["value"] - own["low"]) for own in found]
    above = [max(0, own["high"] - own["value"]) for own in found]
    return [own["value"] for own in found], [below, above]


def _style() -> dict[str, Any]:
    return {"color": sns.color_palette("colorblind")[0], "capsize": 2}


def dots(rows: Sequence[Row], labels: Mapping[str, str] | Sequence[str] | str = MAIN) -> Figure:
    """A panel for each labelled column, and a line for each row, named by its first cell.

    A single label is the unit of every column that holds estimates.
    """
    if isinstance(labels, str):
        labels = {key: f"{key}: {labels}" for key, own in rows[0].items() if isinstance(own, dict)}
    elif not isinstance(labels, Mapping):
        labels = {key: LABELS[key] for key in as_stored(labels, rows[0]) if key in rows[0]}
    rows = [row for row in rows if any(row[key] for key in labels)]
    figure, axes = _panels(len(labels), 1.5 + 0.3 * len(rows), sharey=True)
    for ax, (key, label) in zip(axes, labels.items(), strict=True):
        places = [i for i, row in enumerate(rows) if row[key]]
        values, reach = _points([rows[i] for i in places], key)
        ax.errorbar(values, places, xerr=reach, fmt="o", **_style())
        ax.set(xlabel=label)
        if not any(values):  # or the axis would show hundredths on both sides of 0
            ax.set_xticks([0])
    names = [str(next(iter(row.values()))) for row in rows]
    axes[0].set_yticks(range(len(rows)), [SCORES.get(name) or in_words(name) for name in names])
    axes[0].set_ylim(len(rows) - 0.5, -0.5)
    figure.suptitle("Lines: 95% intervals", fontsize="medium")
    return figure


def curve(rows: Sequence[Row], x: str, label: str) -> Figure:
    """The main scores against the count in column `x`."""
    figure, axes = _panels(len(MAIN), 3.2)
    for ax, key in zip(axes, as_stored(MAIN, rows[0]), strict=True):
        values, reach = _points(rows, key)
        ax.errorbar([row[x] for row in rows], values, yerr=reach, fmt="o-", **_style())
        ax.set(xlabel=label, ylabel=LABELS[key], xscale="log")
        ax.set_xticks([row[x] for row in rows], [str(row[x]) for row in rows])
        ax.minorticks_off()
    figure.suptitle("Lines: 95% intervals", fontsize="medium")
    return figure


def trade_off(
    rows: Sequence[Row],
    x: str,
    overlap: str = "self_bleu",
    scores: Sequence[str] = ("acceptable", "bert_ibleu"),
) -> Figure:
    """Scores against change, which is 100 less the `overlap`, as the setting `x` moves."""
    figure, axes = _panels(len(scores), 3.6)
    overlaps, sideways = _points(rows, overlap)
    change = [100 - value for value in overlaps]
    for ax, key in zip(axes, as_stored(scores, rows[0]), strict=True):
        values, reach = _points(rows, key)
        ax.errorbar(change, values, reach, sideways[::-1], color="0.6", linewidth=1)
        for number, (row, *point) in enumerate(zip(rows, change, values, strict=True)):
            label = f"{x} = {row[x]:g}" if ax is axes[0] else None
            ax.plot(*point, label=label, **_marker(number))
        ax.set(xlabel=f"change: 100 − {LABELS[overlap].partition(' (')[0]}", ylabel=LABELS[key])
    figure.legend(loc="outside right center")
    figure.suptitle("Crosses: 95% intervals", fontsize="medium")
    return figure


def frontier(rows: Sequence[Row], y: str = "acceptable") -> Figure:
    """Each system as a point: how good its outputs are, against how much they change."""
    figure, [ax] = _panels(1, max(4.6, 1.2 + 0.24 * len(rows)))
    figure.set_figwidth(11.5)
    [y] = as_stored([y], rows[0])
    (overlaps, sideways), (values, reach) = _points(rows, "self_bleu"), _points(rows, y)
    change = [100 - value for value in overlaps]
    ax.errorbar(change, values, reach, sideways[::-1], fmt="none", color="0.75", linewidth=1)
    for number, (row, *point) in enumerate(zip(rows, change, values, strict=True)):
        style = _marker(number) | ({"color": "0.4"} if row["System"] in CONTROLS else {})
        size = f" ({row['Sources']} sources)" if "Sources" in row else ""
        ax.plot(*point, label=in_words(row["System"]) + size, **style)
    ax.set(xlabel="change: 100 − self-BLEU", ylabel=LABELS[y])
    ax.set_title("Better is up and to the right. Crosses: 95% intervals.", size="medium")
    figure.legend(loc="outside right center", fontsize="small")
    return figure


def _marker(number: int) -> dict[str, Any]:
    """Seven shapes in nine colours, so that neighbours in a key differ in both."""
    colour = sns.color_palette("colorblind")[(0, 1, 2, 3, 4, 5, 6, 8, 9)[number % 9]]
    return dict(marker="os^DvPX"[number % 7], color=colour, linestyle="", markersize=7, zorder=3)
