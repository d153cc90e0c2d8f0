"""`ltvit predict` on whole files: its rate, its start, its memory, and losing a process."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from shutil import copytree
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from scipy.ndimage import gaussian_filter

from benchmarks.peer import usual_loop
from benchmarks.rows import Row
from lite_temporalvit import load
from lite_temporalvit.jobs.bench import predicting
from lite_temporalvit.profiling.failover import measure_failover
from lite_temporalvit.profiling.latency import bare_decoder, frames_per_second
from lite_temporalvit.runtime.folder import ModelFolder
from lite_temporalvit.video.writing import write_video

_FPS = 30
_MODEL = "scenes-motion"
LTVIT = [sys.executable, "-c", "from lite_temporalvit.cli import main; main()"]


@dataclass(frozen=True)
class Scale:
    """How much is measured. Tests use far less."""

    # Each video's name, width and frames.
    videos: tuple[tuple[str, int, int], ...] = (("720p", 1280, 900), ("4K", 3840, 120))
    rounds: int = 5
    long_frames: int = 1_000_000
    faults: int = 100


def footage(path: Path, width: int, frames: int) -> Path:
    """A detailed landscape passing under the camera, with sensor noise, in H.264."""
    random = np.random.default_rng(0)
    height = width * 9 // 16
    rough = random.standard_normal((height, width, 3), np.float32)
    ground = 128 + 60 * gaussian_filter(rough, (1.2, 1.2, 0.8))
    moving = (np.roll(ground, number * 3, axis=0) for number in range(min(frames, 2 * _FPS)))
    noisy = (frame + 3 * random.standard_normal((height, width, 1), np.float32) for frame in moving)
    pixels = (frame.clip(0, 255).astype(np.uint8) for frame in noisy)
    part = write_video(path.with_suffix(".ts"), pixels, _FPS)
    part.write_bytes(part.read_bytes() * -(-frames // (2 * _FPS)))  # MPEG-TS plays on
    return part


def _rate_rows(
    name: str, video: Path, frames: int, every_frame: Path, rounds: int
) -> Iterator[Row]:
    ours = {
        "": predicting(load(_MODEL, "int8"), video),
        ", answering every frame": predicting(load(every_frame, "int8"), video),
    }
    rivals = {"bare": bare_decoder(video), "usual": usual_loop(video)}
    rates = frames_per_second(ours | rivals, rounds)
    megabits = 8e-6 * video.stat().st_size * _FPS / frames
    yield Row(f"bare decoding, {name}", rates["bare"], "frames/s", detail=f"{megabits:.0f} Mbit/s")
    for how in ours:
        what = f"ltvit predict, {name}{how}"
        detail = f"{rates[how]:.0f} frames/s"
        yield Row(what, 100 * rates[how] / rates["bare"], "% of bare decoding", 90, detail=detail)
        yield Row(what, rates[how] / rates["usual"], "x the usual loop", 2)


def _seconds_to_first_line(*arguments: object) -> float:
    start = time.perf_counter()
    with subprocess.Popen([*LTVIT, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline()
        seconds = time.perf_counter() - start
        process.kill()
    return seconds


def resident_mb(video: Path, model: str = _MODEL) -> list[float]:
    """The resident memory of `ltvit predict`, after each 4 KB of its output."""
    sizes = []
    with psutil.Popen(
        [*LTVIT, "predict", model, video, "--precision", "int8"], stdout=subprocess.PIPE
    ) as process:
        while process.stdout.read1(4096):
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss / 1e6)
    return [size for size in sizes if size]


def _process_rows(name: str, video: Path, scale: Scale) -> Iterator[Row]:
    starts: dict[str, tuple[float, list[object]]] = {
        f"ltvit predict, start to first result, {name}": (1, ["predict", _MODEL, video]),
        "ltvit --help": (0.2, ["--help"]),
    }
    for what, (most, arguments) in starts.items():
        seconds = median(_seconds_to_first_line(*arguments) for _ in range(scale.rounds))
        yield Row(what, seconds, "s", most=most)
    yield Row(f"memory, {name}", max(resident_mb(video)), "MB", most=250)
    sizes = resident_mb(footage(video.with_stem("long"), 64, scale.long_frames))
    what = f"memory growth over {scale.long_frames:,} frames of 64x36"
    yield Row(what, max(sizes) - sizes[len(sizes) // 20], "MB", most=2, detail="after the first 5%")


def file_rows(scale: Scale = Scale()) -> Iterator[Row]:  # noqa: B008
    with TemporaryDirectory() as scratch:
        fast = ModelFolder.open(copytree(ModelFolder.open(_MODEL).path, Path(scratch, "fast")))
        replace(fast, geometry=replace(fast.geometry, fps=_FPS)).write_config()
        videos = {
            name: footage(Path(scratch, name), width, frames)
            for name, width, frames in scale.videos
        }
        for name, _, frames in scale.videos:
            yield from _rate_rows(name, videos[name], frames, fast.path, scale.rounds)
        yield from _process_rows(*next(iter(videos.items())), scale)
    faults = measure_failover(_MODEL, scale.faults)
    slowest = max(each.slowest_ms for each in faults)
    detail = f"of {sum(each.frames for each in faults)}; slowest answer {slowest:.0f} ms"
    what = f"primary killed or frozen {scale.faults} times"
    lost = sum(each.unanswered for each in faults)
    yield Row(what, lost, "frames unanswered", most=0, detail=detail)
