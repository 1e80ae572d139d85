import pytest

from paralab.slips import slips, without_slips


@pytest.mark.parametrize(
    ("source", "candidate", "found"),
    [
        ("What is a Newtonian?", "What is an Newtonian?", ["article"]),
        ("I need a cheap room.", "I need a inexpensive room.", ["article"]),
        ("Wait sixty minutes for me.", "Wait an hour for me, a user.", []),
        ("Read this European FAQ.", "Read an FAQ, a European one.", []),
        ("Vitamin A helps the eyes.", "Vitamin A aids the eyes.", []),
        ("See section 1.", "Look at section 1..", ["punctuation"]),
        ("Well... it works.", "Well... it runs.", []),
        ("Is it too late to start?", "What is too late to start?", ["kind of question"]),
        ("How late is the shop open?", "Is the shop open late?", ["kind of question"]),
        ("Do you know where it is?", "Where is it, do you know?", []),
        ("Who will edit my book?", "Who will edit my books?", ["plural"]),
        ("Who will edit my books?", "Who will edit my book?", ["plural"]),
        ("What causes cancer?", "What is the cause of cancer?", []),
        ("Bring the red folder and two pens.", "Bring the folder.", ["lost detail"]),
        ("Pay by Friday.", "Pay on Friday.", ["time"]),
        ("Sit by the window.", "Sit at the window.", []),
        ("?", "", []),
    ],
)
def test_slips(source, candidate, found):
    assert slips(source, candidate) == found


def test_a_slip_stays_only_for_want_of_anything_else():
    source, slip, good = "Fix my bike.", "Repair my bikes.", "Repair my bike."
    assert without_slips(source, [slip, good]) == [good]
    assert without_slips(source, [slip, "fix my bike"]) == [slip, "fix my bike"]
