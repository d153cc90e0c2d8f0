"""Much at once: a batch of clips, and a folder of short videos."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

import lite_temporalvit as lt
from benchmarks.files import LTVIT, footage
from benchmarks.rows import Row
from lite_temporalvit.data.generated.scenes import generate_scenes
from lite_temporalvit.profiling.latency import TimingPlan, measure, wall_clock
from lite_temporalvit.video.writing import write_video

_MODEL = "scenes-motion"


def batch_row(precision: str, clips: np.ndarray) -> Row:
    model = lt.load(_MODEL, precision)
    calls = [model.predict, lambda batch: [*map(model.predict, batch)]]
    times = measure([(wall_clock(call), [clips]) for call in calls], TimingPlan(2, 20, turn=1))
    batch, loop = (each.median_ms for each in times)
    what = f"a batch of {len(clips)} clips, {precision.upper()}"
    return Row(what, loop / batch, "x a loop", 2, detail=f"{batch:.1f} ms")


def _decode(video: Path) -> None:
    with av.open(video) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def folder_row(scratch: Path, count: int, width: int) -> Row:
    """The whole command, with its start, against a decoder on each core that is already running."""
    frames = lt.read_frames(footage(scratch / "short", width, frames=60))
    video = write_video(scratch / "short.mp4", frames, 30)
    (folder := scratch / f"{width}").mkdir()
    videos = [Path(shutil.copy(video, folder / f"{number}.mp4")) for number in range(count)]
    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(_decode, videos))
    bare = time.perf_counter() - start
    command = [*LTVIT, "predict", _MODEL, str(folder), "--precision", "int8"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    ours = time.perf_counter() - start - bare
    what = f"{count:,} two-second videos, {width} wide"
    detail = f"{ours:.1f} against {bare:.1f} s"
    return Row(what, 100 * bare / ours, "% of bare decoding", 90, detail=detail)


def bulk_rows(videos: int = 1000, widths: tuple[int, ...] = (320,)) -> Iterator[Row]:
    clips = generate_scenes(256).clips.frames[:]
    yield from (batch_row(precision, clips) for precision in ("int8", "fp32"))
    with TemporaryDirectory() as scratch:
        yield from (folder_row(Path(scratch), videos, width) for width in widths)
