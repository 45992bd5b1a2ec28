"""The notebooks run from top to bottom, and show what their text says that they show."""

import os
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"
SHOWN = {
    "1-populate-from-text": [
        "Michelle Bachelet",
        "began",
        "held_until",
        "in doubt",
        "Reliability of the commonest",
        "pq:P582",
    ],
    "2-cross-check-with-wikidata": [
        "Michel Temer",
        "only on Wikidata",
        "not_checked",
        "Q190572",
        "report.html",
    ],
    "3-answer-questions-with-sparql": ["Vicente Fox", "Jacques Chirac", "Gordon Brown", "tallest"],
    "4-reproduce-the-paper": ["published F1", "Chirac", "Reliability of the commonest"],
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_stored_without_outputs_and_runs(path, request, monkeypatch, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    source = "\n".join(cell.source for cell in code)
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert set(re.findall(r"(?:from|import) (tfwin_kb\S*)", source)) <= {"tfwin_kb", "tfwin_kb.demo"}
    if "TFWIN_DATA" in source:
        data = os.environ.get("TFWIN_DATA") or request.getfixturevalue("shared") / "data/tfwin"
        monkeypatch.setenv("TFWIN_DATA", str(Path(data).resolve()))
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()

    outputs = [output for cell in code for output in cell.outputs]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
    assert [text for text in SHOWN[path.stem] if text not in str(outputs)] == []
