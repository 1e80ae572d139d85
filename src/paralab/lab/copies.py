"""Student copies, made from the solutions.

The marks are nbgrader's: a cell's `nbgrader` metadata says whether it is an answer or a check, and
an answer's solution lies between two comment lines.
"""

import re
from pathlib import Path
from typing import Any

import nbformat

from paralab.errors import InputError

CODE_STUB = "{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError"
TEXT_STUB = "YOUR ANSWER HERE"
_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?^ *### END SOLUTION$", re.M | re.S)


def solutions(root: Path) -> list[Path]:
    return sorted(root.glob("notebooks/labs/solutions/*.ipynb"))


def student_path(solution: Path) -> Path:
    return solution.parent.parent / solution.name


def marks(cell: Any) -> dict[str, Any]:
    return cell.metadata.get("nbgrader", {})


def student_copy(solution: Path) -> str:
    """The notebook's text, with no solution and no output."""
    notebook = nbformat.read(solution, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source, found = _SOLUTION.subn(
                lambda m: CODE_STUB.format(indent=m[1]), cell.source
            )
            cell.outputs, cell.execution_count = [], None
            if bool(found) != marks(cell).get("solution", False) or " SOLUTION" in cell.source:
                raise InputError(
                    f"{solution.name}, cell {cell.id}: a solution needs both its marks, "
                    "in a cell whose nbgrader metadata calls it one"
                )
        elif marks(cell).get("solution"):
            cell.source = TEXT_STUB
    return nbformat.writes(notebook) + "\n"


def write_student_copies(root: Path) -> list[Path]:
    if not (found := solutions(root)):
        raise InputError("there are no solutions in notebooks/labs/solutions: is this a handout?")
    for solution in found:
        student_path(solution).write_text(student_copy(solution), encoding="utf-8", newline="\n")
    return list(map(student_path, found))
