"""A paraphraser that needs no model: it turns a sentence round, and keeps each span whole."""

import re

from paralab import tagging
from paralab.paraphraser import DOUBTED


class Turner:
    stop_at = None
    seen = []

    def __init__(self, model=None, n=1, **options):
        self.n, self.load = n, lambda: None

    def __call__(self, texts, keep=()):
        if self.stop_at in texts:
            raise KeyboardInterrupt
        self.seen.extend(texts)
        return list(map(self.result, texts))

    def result(self, text):
        parts = re.findall(r"<tag>.*?</tag>|\S+", text.removesuffix("?"))
        turned = tagging.strip(" ".join(parts[::-1])) + "?" * text.endswith("?")
        paraphrases = [{"text": "now " * i + turned} for i in range(self.n)]
        return {"paraphrases": paraphrases, "note": DOUBTED if "doubtful" in text else None}
