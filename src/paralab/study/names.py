"""Systems and scores in words, for tables and figures. No result depends on this module."""

import re

from paralab.study.systems import CONTROLS, FINAL, SYSTEMS

SCORES = {
    "bert_ibleu": "BERT-iBLEU",
    "bert_ibleu_raw": "raw BERT-iBLEU",
    "bertscore": "BERTScore",
    "self_bleu": "self-BLEU",
    "bleu": "BLEU",
    "ibleu": "iBLEU",
    "ibleu_paper": "the paper's iBLEU",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "r": "R",
    "r_f1": "R as F1",
    "r_vs_s": "R vs. S",
    "tags_kept": "T%",
    "tags_kept_reworded": "T% without the copies",
    "tags_kept_constrained": "T% when forced",
    "bert_ibleu_unflagged": "BERT-iBLEU unflagged",
    "tfidf": "TF-IDF",
    "meaning_kept": "meaning kept",
}
LABELS = {
    "bert_ibleu": "BERT-iBLEU",
    "acceptable": "acceptable, % (model-labelled)",
    "meaning_kept": "meaning kept, % (model-labelled)",
    "self_bleu": "self-BLEU (lower: more changed)",
    "r": "R (ROUGE-2 recall of a reference)",
    "r_vs_s": "R vs. S (lower: more changed)",
    "tags_kept": "T%: spans kept",
    "tags_kept_reworded": "T% without the copies",
    "chinese": "words in Chinese, %",
    "copies": "copies, %",
}
_CORPORA = dict(mscoco="MSCOCO", comqa="ComQA", parabank="ParaBank", qqp="QQP", atec="ATEC")
_TAGS = dict(none="no tags", auto="auto tagger", ner="names tagged", oracle="oracle's tags")
_TAGS |= dict(random="tags at random places", rule="tagged by a rule")
_LANGUAGES = "English", "Chinese"
_NAMES = {
    **CONTROLS,
    **{name: system.words for name, system in SYSTEMS.items()},
    **{
        c + s + t: f"{_CORPORA[c]}, {_TAGS[t]}"
        for c in _CORPORA
        for t in _TAGS
        for s in ("_", ", ")
    },
    **{f"{a}, {b}": f"Trained on {a}, asked in {b}" for a in _LANGUAGES for b in _LANGUAGES},
    f"{FINAL}_unranked": "Self-supervised, blocking, no ranker",
    "one_synonym": "One word swapped for a synonym",
    "corrupt_lm": "CorruptLM",
    "supervised": "Supervised, beam search",
    "supervised_db": "Supervised, blocking",
    "paper_recipe": "Self-supervised, blocking, the paper's settings",
    "filtered": "Checked pseudo-labels, blocking",
    "filtered_faithful": "Checked pseudo-labels, blocking, faithful ranker",
    "prompted_lm": "Prompted SmolLM2, beam search",
    "prompted_lm_nucleus": "Prompted SmolLM2, nucleus sampling",
    "prompted_lm_db": "Prompted SmolLM2, blocking",
    "trained_lm": "Self-supervised SmolLM2, beam search",
    "trained_lm_nucleus": "Self-supervised SmolLM2, nucleus sampling",
    "trained_lm_db": "Self-supervised SmolLM2, blocking",
    "no ranker": "No ranker",
    "bert-ibleu": "Ranked by BERT-iBLEU",
    "faithful": "The faithful ranker",
    "shifted": "The other corpus's model",
    "delete_shuffle": "Deleting and shuffling",
    "no_shuffle": "Deleting alone",
    "add_mask": "Masking and shuffling",
    "not_reversed": "Without reversed pairs",
    "from_ta": "Going on from the adapted model",
    "bart": "Untrained BART, beam search",
    "bart_db": "Untrained BART, blocking",
    "bart_db_inflections": "Untrained BART, blocking inflections too",
    "upsa": "UPSA",
    "aesop": "AESOP",
    "plain": "No tags, beam search",
    "plain_db": "No tags, blocking",
    "tags": "Tags, beam search",
    "tags_db": "Tags, blocking",
    "tags_no_loss": "Tags, no diversity loss, beam search",
    "tags_no_loss_db": "Tags, no diversity loss, blocking",
    "pseudo_db": "Tags learnt from pseudo-pairs, blocking",
    "labelled_db": "Tags learnt from labelled pairs, blocking",
    "dynamic": "Dynamic Blocking, as in the paper",
    "static": "Static blocking",
    "any_subword": "Any subword may be blocked",
    "cases_free": "Other letter cases left free",
    "closed_class_blocked": "Function words blocked too",
    "inflections_blocked": "Inflections blocked too",
    "entities_spared": "Names spared",
    "bundled": "The bundled model",
    "adapt": "Task adaptation",
    "self_supervise": "Self-supervision",
    "tagged_finetune": "Training on tags",
}


def in_words(name: str) -> str:
    """A row's name, which may go on after its system: "ta, seed 0", or "shifted on qqp"."""
    if name in _NAMES:
        return _NAMES[name]
    return re.sub(r"^[\w -]+?(?=, | on )", lambda found: _NAMES.get(found[0], found[0]), name)
