"""Fail unless the package is exactly what a clean export of the notebooks gives."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]


def modules(root: Path) -> dict[str, str]:
    files = (root / "lite_temporalvit").rglob("*.py")
    return {file.relative_to(root).as_posix(): file.read_text(encoding="utf-8") for file in files}


# Exporting in place would not notice a module whose notebook has been deleted.
with TemporaryDirectory() as scratch:
    shutil.copytree(ROOT / "nbs", Path(scratch) / "nbs")
    shutil.copy(ROOT / "settings.ini", scratch)
    subprocess.run(["nbdev_export"], cwd=scratch, check=True)
    stale = {name for name, _ in modules(ROOT).items() ^ modules(Path(scratch)).items()}
if stale:
    sys.exit(f"Out of step with the notebooks; delete these and run nbdev_export: {sorted(stale)}")
