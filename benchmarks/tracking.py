"""A tracking model's speed: its step against a nano detector, and `predict` against decoding."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_static

import lite_temporalvit as lt
from benchmarks.files import footage, resident_mb
from benchmarks.nano_detector import NanoDetector
from benchmarks.rows import Row
from lite_temporalvit.deploy.int8 import Inputs
from lite_temporalvit.jobs.bench import predicting
from lite_temporalvit.profiling.latency import (
    TimingPlan,
    bare_decoder,
    frames_per_second,
    measure,
    wall_clock,
)
from lite_temporalvit.runtime.backends import Backend, OnnxRuntime, OpenVino

_SIDES = (640, 352)  # of a 16:9 frame, as near as the nano detector can take it
_OPERATORS = ["Conv", "MaxPool", "Resize", "Concat"]


def nano_peers(frames: np.ndarray) -> dict[str, Backend]:
    """The nano detector's network in INT8, on both runtimes."""
    with warnings.catch_warnings(), TemporaryDirectory() as scratch:
        warnings.simplefilter("ignore")
        example = (torch.from_numpy(frames[:1]),)
        file = Path(scratch, "nano.onnx")
        torch.onnx.export(NanoDetector().eval(), example, file, input_names=["clip"], dynamo=False)
        quantize_static(
            file,
            file,
            Inputs({"clip": frame[None]} for frame in frames[:2]),
            op_types_to_quantize=_OPERATORS,
            per_channel=True,
            reduce_range=True,
            activation_type=QuantType.QUInt8,
        )
        content = file.read_bytes()
    return {"openvino": OpenVino(content, 1, "int8"), "onnxruntime": OnnxRuntime(content, 1)}


def step_rows(scratch: Path, runs: int) -> Iterator[Row]:
    """The model names its tracks, as a user's would. The flight goes to and fro, with no cut."""
    cv2.setNumThreads(1)
    table = lt.write_traffic(scratch / "traffic")
    model = lt.load(lt.train(table, scratch / "model", epochs=1).path, "int8")
    frames = [cv2.resize(each, _SIDES) for each in lt.read_frames(table.with_name("flight5.mp4"))]
    flight = np.stack(frames + frames[::-1])
    rivals = nano_peers(flight)
    contenders = [(wall_clock(model.stream().push), flight)]
    contenders += [(wall_clock(each.run), flight[:, None]) for each in rivals.values()]
    ours, *theirs = measure(contenders, TimingPlan(warmup=runs // 10, runs=runs))
    peer, fastest = min(zip((each.median_ms for each in theirs), rivals, strict=True))
    yield Row("the peer, a nano detector's network", peer, "ms", detail=fastest)
    detail = f"{ours.median_ms:.2f} ms; p99 {ours.p99_ms:.2f}"
    yield Row("align, find, track and name", peer / ours.median_ms, "x the peer", 4, detail=detail)


def file_rows(scratch: Path, width: int, frames: int, long_frames: int) -> Iterator[Row]:
    video = footage(scratch / "wide", width, frames)
    readers = {each: predicting(lt.load("movers", each), video) for each in ("fp32", "int8")}
    rates = frames_per_second(readers | {"bare": bare_decoder(video)})
    for precision in readers:
        what = f"ltvit predict movers, {width} wide, {precision.upper()}"
        detail = f"{rates[precision]:.0f} against {rates['bare']:.0f} frames/s"
        share = 100 * rates[precision] / rates["bare"]
        yield Row(what, share, "% of bare decoding", 80, detail=detail)
    yield Row("its memory", max(resident_mb(video, "movers")), "MB", most=300)
    sizes = resident_mb(footage(scratch / "long", 320, long_frames), "movers")
    what = f"its growth over {long_frames:,} frames of 320x180"
    yield Row(what, max(sizes) - sizes[len(sizes) // 20], "MB", most=2, detail="after the first 5%")


def tracking_rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        yield from step_rows(Path(scratch), runs=300)
        yield from file_rows(Path(scratch), width=1920, frames=600, long_frames=108_000)
