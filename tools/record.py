"""Measure the committed results: record.py [NOTEBOOK ...], by default all of them.

01 to 09 run at the paper budget with three seeds. Their tables and figures replace those in
figures/, and outputs are saved in the notebooks.
Fig. 2 runs on scenes, as no CIFAR pixel is committed. The tutorials, and any chapter that is named,
such as api/video/scaler, only have their outputs saved. 08_transfer is the last part of
notebook 08, which has a record of its own and can be measured alone.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import papermill

from lite_temporalvit.paper.reproduce import run_notebook
from lite_temporalvit.paper.results import FURTHER_NOTEBOOKS, NOTEBOOKS, recorded_results
from lite_temporalvit.paper.settings import Settings
from lite_temporalvit.places import shipped

TUTORIALS = ("index", "10_your_video", "11_tracking")
PARTS = {"08_transfer": "08_motion"}
MEASURED = (*NOTEBOOKS, *FURTHER_NOTEBOOKS, *PARTS)
WIDGET = "application/vnd.jupyter.widget-view+json"


def save_outputs(executed: Path, source: Path) -> None:
    """Copy results into the source notebook, without progress bars or papermill's additions."""
    notebook = nbformat.read(source, 4)
    outputs = {cell.id: cell.get("outputs") for cell in nbformat.read(executed, 4).cells}
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.id in outputs:
            cell.outputs = [
                output | ({"execution_count": None} if "execution_count" in output else {})
                for output in outputs[cell.id]
                if output.get("name") != "stderr" and WIDGET not in output.get("data", {})
            ]
    nbformat.write(nbformat.from_dict(notebook), source)


def record_outputs(name: str) -> None:
    source = shipped("nbs") / f"{name}.ipynb"
    with TemporaryDirectory() as scratch:
        papermill.execute_notebook(source, executed := Path(scratch) / source.name, cwd=scratch)
        save_outputs(executed, source)


def own_cells(name: str) -> nbformat.NotebookNode:
    """A notebook without its separate parts or, for a part, only that and the parameters."""
    notebook = nbformat.read(shipped("nbs") / f"{PARTS.get(name, name)}.ipynb", 4)

    def is_own(cell: nbformat.NotebookNode) -> bool:
        tags = set(cell.metadata.get("tags", ()))
        return bool(tags & {name, "parameters"}) if name in PARTS else not tags & PARTS.keys()

    notebook.cells = list(filter(is_own, notebook.cells))
    return notebook


def record(name: str) -> None:
    data = "cifar10" if name in NOTEBOOKS else "auto"
    settings = Settings("scenes", "paper") if name == "07_attention" else Settings(data, "paper", 3)
    figures = shipped("figures")
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        nbformat.write(own_cells(name), Path(scratch, f"{name}.ipynb"))
        if error := run_notebook(name, settings, out, Path(scratch)):
            sys.exit(f"{name}: {error}")
        source = shipped("nbs") / f"{PARTS.get(name, name)}.ipynb"
        save_outputs(next((out / "notebooks").iterdir()), source)
        if old := recorded_results([name]).get(name):
            for file in [*map(old.file, old.outputs), *figures.glob(f"{name}.*.json")]:
                file.unlink()
        shutil.rmtree(out / "notebooks")
        for file in filter(Path.is_file, out.rglob("*")):
            (figures / file.relative_to(out)).parent.mkdir(exist_ok=True)
            shutil.copy(file, figures / file.relative_to(out))


if __name__ == "__main__":
    for chosen in sys.argv[1:] or MEASURED + TUTORIALS:
        (record if chosen in MEASURED else record_outputs)(chosen)
