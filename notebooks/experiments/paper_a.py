"""The figures that paper A reports, under our names for its systems."""

_TABLE_4 = ("bert_ibleu", "ibleu_paper", "bleu", "rouge1", "rouge2", "rougeL")
_TABLE_5 = ("bert_ibleu", "bleu", "rouge1", "rouge2", "rougeL")


def _table(columns: tuple[str, ...], **rows: tuple[float, ...]) -> dict[str, dict[str, float]]:
    return {name: dict(zip(columns, row, strict=False)) for name, row in rows.items()}


# "shifted" is the final model of the other corpus. Footnote 15 gives supervised_db.
QQP = _table(
    _TABLE_4,
    copy=(0.0, 24.3, 30.4, 65.7, 41.7, 66.5),
    corrupt_lm=(61.5, 12.1, 16.8, 49.1, 26.2, 51.7),
    supervised=(68.7, 17.0, 22.3, 55.8, 32.3, 57.5),
    supervised_db=(80.1,),
    ta=(76.2, 16.0, 21.2, 61.9, 35.1, 61.7),
    ta_ss=(78.9, 15.6, 20.7, 61.5, 32.8, 60.7),
    shifted=(82.5, 10.1, 14.6, 60.1, 28.5, 58.6),
    ta_ss_db=(83.1, 9.6, 14.1, 59.9, 28.5, 58.8),
)
PARANMT = _table(
    _TABLE_5,
    copy=(0.0, 18.4, 54.4, 27.2, 49.2),
    ta=(72.0, 20.2, 59.0, 32.3, 53.8),
    ta_ss=(74.0, 22.9, 58.9, 33.3, 54.1),
    shifted=(76.8, 22.0, 60.1, 33.8, 54.9),
    ta_ss_db=(78.0, 22.6, 59.8, 33.2, 54.5),
)
# Table 8, on QQP.
PEERS = _table(
    ("ibleu_paper", "bleu", "rouge1", "rouge2"),
    upsa=(12.02, 18.18, 56.51, 30.69),
    ta=(16.02, 21.18, 61.90, 35.07),
    ta_ss_db=(9.67, 14.12, 60.06, 28.91),
)
# Table 6: BERT-iBLEU.
CORRUPTION = {"add_mask": 80.7, "no_shuffle": 81.7, "delete_shuffle": 83.1}
# Table 3: per cent of head-to-head judgments that a metric agrees with.
AGREEMENT = {
    "bert_ibleu": 68.9,
    "ibleu": 39.4,
    "bleu": 45.3,
    "rouge1": 21.8,
    "rouge2": 5.4,
    "rougeL": 21.4,
}
# Table 1, against QQP's references: win minus loss. Table 2: the mean rating. Section 4.1: kappa.
WIN_MINUS_LOSS, LIKERT, KAPPA = 2.75, 4.19, 0.35
# Not from paper A: ChatGPT's BERT-iBLEU on ParaNMT in Jung et al., "Impossible Distillation".
CHATGPT = 81.3
