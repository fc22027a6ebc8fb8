"""The example notebook runs in a real kernel, and shows mathematics and figures."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

TOUR = Path(__file__).parent.parent / "docs" / "tour.ipynb"


def test_the_tour_runs_and_every_result_displays_itself(tmp_path):
    notebook = nbformat.read(TOUR, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    shown = [output.data for output in outputs if "data" in output]
    assert "592242590/2084100239" in [data["text/plain"] for data in shown]  # Russell and Norvig
    pages = [data["text/html"] for data in shown if data["text/plain"].startswith("<derive.")]
    assert len(pages) > 10
    assert any("<math" in page and "<svg" in page for page in pages)
    assert "wrong row" in pages[-1]
    assert "joint" in outputs[-1].text
