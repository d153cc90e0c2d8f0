"""Install the wheel outside the checkout, at both ends of what it claims to support, and use it.

The oldest Python gets the lowest declared versions of the plain install. The newest gets the
newest of everything, and also trains.
"""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
ENDS = [("3.10", "", "lowest-direct"), ("3.14", "[paper]", "highest")]


def run(*command: object, cwd: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"LTVIT_CACHE": str(cwd / "cache"), "LTVIT_OFFLINE": "1"}
    environment["HF_HUB_CACHE"] = str(Path(os.environ.get("LTVIT_DATA", cwd), "hub"))
    subprocess.run([*map(str, command)], cwd=cwd, env=environment, check=True)


def interpreter(version: str, scratch: Path) -> str:
    """What to give uv as `--python`. It fetches a Python itself, unless micromamba can."""
    if not shutil.which("micromamba"):
        return version
    home = scratch / f"python{version}"
    run(
        "micromamba",
        "create",
        "-qy",
        "-c",
        "conda-forge",
        "-p",
        home,
        f"python={version}",
        cwd=scratch,
    )
    return str(home)


with TemporaryDirectory() as name:
    scratch = Path(name)
    uv = find_uv_bin()
    run(uv, "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT, cwd=scratch)
    (wheel,) = scratch.glob("*.whl")
    if strays := [each for each in zipfile.ZipFile(wheel).namelist() if "checks/" in each]:
        sys.exit(f"The wheel holds tests: {strays}")
    for version, extras, resolution in ENDS:
        home = scratch / version
        run(uv, "venv", "--quiet", "--python", interpreter(version, scratch), home, cwd=scratch)
        # With the project file, its dependencies count as direct ones.
        wanted = ["-r", ROOT / "pyproject.toml", f"{wheel}{extras}", "--resolution", resolution]
        run(uv, "pip", "install", "--quiet", "--python", home, *wanted, cwd=scratch)
        python = next(home.glob("[bS]*/python*"))
        run(python, ROOT / "nbs/checks/installed.py", *(["train"] if extras else []), cwd=home)
