"""python -m benchmarks [SUITE ...]: by default all of them, which takes some minutes."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import asdict

import torch

from benchmarks.bulk import bulk_rows
from benchmarks.calls import call_rows
from benchmarks.files import file_rows
from benchmarks.gpu import gpu_rows
from benchmarks.movers import mover_rows
from benchmarks.rows import Row
from benchmarks.tracking import tracking_rows
from benchmarks.training import sharing_rows, training_rows
from benchmarks.transfer import transfer_rows
from lite_temporalvit.machine import describe_machine

SUITES: dict[str, Callable[[], Iterator[Row]]] = {
    "calls": call_rows,
    "files": file_rows,
    "bulk": bulk_rows,
    "transfer": transfer_rows,
    "tracking": tracking_rows,
    "movers": mover_rows,
    "training": training_rows,
    "sharing": sharing_rows,
    "gpu": gpu_rows,
}

parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
parser.add_argument("--json", action="store_true", help="print JSON")
options = parser.parse_args()
if unknown := set(options.suites) - set(SUITES):
    parser.error(f"no suite is called {min(unknown)}")

machine = describe_machine()
has = {name: any(name in each for each in machine["instructions"]) for name in ("vnni", "bf16")}
has["a CUDA GPU"] = torch.cuda.is_available()
text = sys.stderr if options.json else sys.stdout
features = ", ".join(f"{'with' if found else 'without'} {name}" for name, found in has.items())
print(f"{machine['name']}, {machine['cores']} cores, {features}", file=text)
rows = []
for suite in options.suites or SUITES:
    for row in SUITES[suite]():
        print(row, file=text, flush=True)
        rows.append(asdict(row) | {"met": row.met})
if options.json:
    print(json.dumps({"machine": machine, "rows": rows}))
