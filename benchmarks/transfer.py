"""`transfer`: its step against its bare backbone, and on real footage its time and its judgement.

The data folder gives `cctv/labels.csv`, `hockey`, `thermal` and `drones`. What is absent is passed
over.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import av.filter
import numpy as np
from torch import Tensor, nn

import lite_temporalvit as lt
from benchmarks.files import LTVIT
from benchmarks.rows import Row
from lite_temporalvit.deploy.calibration import calibrate
from lite_temporalvit.deploy.graphs import export_onnx
from lite_temporalvit.deploy.int8 import quantize
from lite_temporalvit.models.architecture import OwnNetwork, PixelModel
from lite_temporalvit.models.transfer import PretrainedStem
from lite_temporalvit.places import data_dir
from lite_temporalvit.profiling.latency import TimingPlan, measure, wall_clock
from lite_temporalvit.runtime.backends import OnnxRuntime, OpenVino
from lite_temporalvit.video.folders import find_videos

_CARDS = ["smptebars", "smptehdbars", "testsrc", "testsrc2", "pal75bars", "rgbtestsrc"]
_SETS = {"cctv": "cctv/labels.csv", "hockey": "hockey"}
Clip = list[np.ndarray]


class _Bare(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stages = PretrainedStem(pretrained=True).stages

    def forward(self, clips: Tensor) -> Tensor:
        return self.stages(clips.flatten(0, 1)).mean(dim=(2, 3))


def step_rows(model: lt.Model, runs: int = 500) -> Iterator[Row]:
    """The peer is the backbone's two passes as one batch, quantized as ours is."""
    clips = model.folder.reference()[0]
    graph = export_onnx(PixelModel(OwnNetwork(2, model.geometry.size, network=_Bare())))
    graph = quantize(graph, calibrate(graph, clips[:, :2]).ranges, cpu=True)
    rivals = [OpenVino(graph, 1, "int8"), OnnxRuntime(graph, 1)]
    contenders = [(wall_clock(lt.load(model.path, "int8").stream().push), np.concatenate(clips))]
    contenders += [(wall_clock(each), clips[:, None, :2].copy()) for each in rivals]
    ours, *theirs = (each.median_ms for each in measure(contenders, TimingPlan(runs=runs)))
    detail = f"{ours:.2f} against {min(theirs):.2f} ms"
    yield Row("transfer, a stream step", ours / min(theirs), "x its backbone", None, 1.25, detail)


def _card(name: str) -> Clip:
    graph = av.filter.Graph()
    steps = [(name, "size=320x180:rate=6"), ("format", "rgb24"), ("buffersink", None)]
    graph.link_nodes(*(graph.add(*step) for step in steps)).configure()
    return [graph.vpull().to_ndarray() for _ in range(4)]


def strangers(model: lt.Model, own: str) -> dict[str, list[Clip]]:
    colours = np.random.default_rng(1).integers(0, 256, (20, 3), np.uint8)
    found = {
        "flat colours": [[np.tile(colour, (90, 160, 1))] * 4 for colour in colours],
        "test cards": [*map(_card, _CARDS)],
    }
    for name in sorted({*_SETS, "thermal", "drones"} - {own}):
        videos = find_videos(data_dir() / name) if (data_dir() / name).exists() else []
        chosen = videos[1 :: len(videos) // 40 + 1]
        clips = ([frame for _, frame in islice(model.frames(each), 4)] for each in chosen)
        found[name] = [clip for clip in clips if len(clip) == 4]
    return found


def footage_rows(name: str, data: Path, out: Path) -> Iterator[Row]:
    start = time.perf_counter()
    uncached = os.environ | {"LTVIT_CACHE": str(out.with_name("cache"))}
    command = [*LTVIT, "train", str(data), "--preset", "transfer", "--out", str(out)]
    subprocess.run(command, check=True, capture_output=True, env=uncached)
    minutes = (time.perf_counter() - start) / 60
    yield Row(
        f"{name}: train, nothing cached", minutes, "minutes", most=2 if name == "cctv" else None
    )
    model = lt.load(out, "int8")
    full, small = (each["top1"] for each in (model.to_dict(), model.to_dict()["int8"]))
    detail = f"{small:.1f} against {full:.1f}% of clips"
    yield Row(f"{name}: INT8 against FP32", abs(small - full), "points", most=1, detail=detail)
    held_out = lt.evaluate(model, data).to_dict()["familiar"]
    yield Row(f"{name}: held-out clips that are familiar", held_out, "%", 95)
    for kind, clips in strangers(model, name).items():
        if clips:
            refused = 100 * float(np.mean([not model.is_familiar(clip) for clip in clips]))
            yield Row(f"{name}: {kind} refused", refused, "%", 95, detail=f"of {len(clips)}")


def transfer_rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        for name, place in _SETS.items():
            if (data_dir() / place).exists():
                yield from footage_rows(name, data_dir() / place, Path(scratch, name))
        flights = lt.write_flights(Path(scratch, "flights"), count=2, seconds=8, fps=6)
        yield from step_rows(lt.train(flights, Path(scratch, "gate"), preset="transfer", epochs=1))
