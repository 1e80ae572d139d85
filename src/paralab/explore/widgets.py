"""The explorer's controls. They only choose what the static views show."""

import html
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import regex
from IPython.display import HTML

from paralab import tagging
from paralab.errors import InputError
from paralab.explore import decoding_views, study_views
from paralab.explore.inspection import Inspection, inspect
from paralab.models.backbone import Backbone
from paralab.scorers.ranking import Ranker
from paralab.settings import Decoding
from paralab.study import views
from paralab.study.names import in_words
from paralab.study.systems import FINAL
from paralab.tagging import Span
from paralab.text.words import JOINING, UNSPACED

WIDE = {"width": "95%"}
# What a person would click as one word: "$2.5", "10:30", "50%" and "e-mail" too.
_WORD = regex.compile(
    rf"(?V1)[{UNSPACED}]|[\p{{Sc}}#@]?{JOINING}+(?:[-.,:/'’&@_]+{JOINING}+)*[%\p{{Sc}}]?"
)


def _shown(view: Callable[[], Any]) -> str:
    """A view's markup, or the reason why there is none."""
    try:
        markup = view().data
    except InputError as error:
        markup = f"<p><i>{html.escape(str(error))}</i></p>"
    return f'<div class="jp-RenderedHTMLCommon" style="line-height:1.4">{markup}</div>'


class SentenceExplorer(widgets.VBox):
    """The text box is the one state: a word's button only edits the tags in it."""

    def __init__(
        self, backbone: Backbone, ranker: Ranker, settings: Decoding, text: str, seed: int = 0
    ) -> None:
        @lru_cache(maxsize=32)
        def look(text: str, p: float, seed: int) -> Inspection:
            return inspect(backbone, ranker, text, settings.model_copy(update={"p": p}), seed)

        self._look, self._faithful, self.seed = look, ranker.faithful, seed
        self.text = widgets.Text(text, description="Sentence", continuous_update=False, layout=WIDE)
        self.words = widgets.HBox(layout={"flex_flow": "row wrap"})
        self.p = widgets.FloatSlider(
            settings.p, min=0, max=1, step=0.05, description="p", continuous_update=False
        )
        draws = [(str(i + 1), i) for i in range(settings.dictionaries)]
        self.draw = widgets.Dropdown(options=draws, description="Draw", layout={"width": "12em"})
        self.status, self.panes = widgets.HTML(), [widgets.HTML() for _ in range(3)]
        self.winner, self.again = widgets.HTML(), widgets.Button(icon="random")
        self.again.layout.width = "auto"
        tabs = widgets.Tab(self.panes[1:], titles=["Step by step", "Candidates"])
        controls = widgets.HBox([self.p, self.draw, self.again, self.status])
        key = widgets.HTML(_shown(lambda: HTML(decoding_views.KEY)))
        super().__init__([self.text, self.words, self.winner, controls, self.panes[0], tabs, key])
        for control in (self.text, self.p, self.draw):
            control.observe(self._update, "value")
        self.again.on_click(self._reseed)
        self._update()

    def _reseed(self, _: object) -> None:
        self.seed += 1
        self._update()

    def _update(self, _: object = None) -> None:
        self.status.value = "<i>working…</i>"
        self.again.description, draw = f"Another seed (now {self.seed})", self.draw.value
        try:
            self.words.children = ()
            self.words.children = self._buttons()
            found = self._look(self.text.value, self.p.value, self.seed)
        except InputError as error:
            self.status.value = f"<b>{html.escape(str(error))}</b>"
            for pane in (self.winner, *self.panes):
                pane.value = ""
            return
        self.winner.value = _shown(lambda: decoding_views.summary(found, self._faithful))
        self.panes[0].value = decoding_views.dictionaries(found, [draw]).data
        self.panes[1].value = _shown(lambda: decoding_views.steps(found, draw))
        self.panes[2].value = _shown(lambda: decoding_views.candidates(found, self._faithful))
        self.status.value = ""

    def _buttons(self) -> list[Any]:
        source, spans = tagging.parse(self.text.value)
        buttons = [widgets.Label("Keep", layout={"width": "80px", "justify_content": "flex-end"})]
        for word in (Span(*match.span()) for match in _WORD.finditer(source)):
            kept = any(span.overlaps(*word) for span in spans)
            buttons.append(
                widgets.Button(
                    description=word.of(source),
                    icon="lock" if kept else "",
                    button_style="info" if kept else "",
                    layout={"width": "auto"},
                )
            )
            marked = tagging.insert(source, toggled(source, spans, word))
            buttons[-1].on_click(lambda _, marked=marked: setattr(self.text, "value", marked))
        return buttons


def toggled(source: str, spans: list[Span], word: Span) -> list[Span]:
    """Free the span that holds `word`, or else protect the word, joined to any span beside it."""
    if any(span.overlaps(*word) for span in spans):
        return [span for span in spans if not span.overlaps(*word)]
    joined: list[Span] = []
    for span in sorted([*spans, word]):
        beside = joined and source[joined[-1].end : span.start].isspace()
        joined.append(Span(joined.pop().start, span.end) if beside else span)
    return joined


class StudyExplorer(widgets.VBox):
    def __init__(self, root: Path) -> None:
        self._folders = study_views.finished_studies(root)
        if not self._folders:
            raise InputError("no study has been run: start with `make repro`")
        first = "starter" if "starter" in self._folders else next(iter(self._folders))
        self.study = widgets.Dropdown(options=list(self._folders), value=first, description="Study")
        self.row = widgets.IntSlider(description="Source", continuous_update=False)
        self.system = widgets.Dropdown(description="System", layout={"width": "32em"})
        self.panes = [widgets.HTML(), widgets.HTML(), widgets.Image(layout={"max_width": "800px"})]
        pages = [
            widgets.VBox(own) for own in zip((self.row, self.system), self.panes, strict=False)
        ]
        titles = ["Side by side", "Best and worst", "Plot"]
        key = widgets.HTML(_shown(lambda: HTML(study_views.KEY)))
        super().__init__([self.study, widgets.Tab([*pages, self.panes[2]], titles=titles), key])
        self._change_study()
        self.study.observe(self._change_study, "value")
        for control in (self.row, self.system):
            control.observe(self._update, "value")

    def _change_study(self, _: object = None) -> None:
        totals, intervals = study_views.load_scores(self._folders[self.study.value])
        figure = study_views.meaning_against_change(totals, intervals)
        self.panes[2].value = views.picture(figure).data
        self.row.max = int(totals["copy"]["n"]) - 1
        self.system.options = [(in_words(name), name) for name in totals]
        self.system.value = FINAL
        self._update()

    def _update(self, _: object = None) -> None:
        def outputs() -> study_views.Outputs:
            return study_views.Outputs.load(self._folders[self.study.value])

        self.panes[0].value = _shown(lambda: study_views.side_by_side(outputs(), self.row.value))
        self.panes[1].value = _shown(lambda: study_views.extremes(outputs(), self.system.value))
