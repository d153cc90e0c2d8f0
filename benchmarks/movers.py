"""What `movers` and the classical peer find, in footage that they were not trained on.

The data folder gives `drones/boxes.csv`, `UAV123_10fps` and `thermal/boxes.csv`. What is absent
is passed over.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.classical import classical_maps
from benchmarks.rows import Row
from lite_temporalvit import load
from lite_temporalvit.data.labels.boxes import BoxedVideo, Mark, marked_pictures
from lite_temporalvit.data.tracks import boxes_in, source_boxes
from lite_temporalvit.places import data_dir
from lite_temporalvit.runtime.follower import Follower
from lite_temporalvit.runtime.records import Track
from lite_temporalvit.tracking.camera import camera_motion, moved
from lite_temporalvit.tracking.finding import LAG, centred, finder, grey
from lite_temporalvit.video.geometry import TrackingGeometry
from lite_temporalvit.video.scaler import Scaler

HELD_OUT = {"person11", "truck2", "wakeboard10", "car16", "S1606"}  # of all tuning
_STILL = {"building4"}
_GEOMETRY = TrackingGeometry(grey=True)  # as `predict` scales for a model that names nothing
# Both are in pixels of the working frame.
_MARGIN = 4  # around a true box, within which a track's centre is on it
_LEAST_MOVE = 2  # over the ground in LAG frames, for a target to count as moving

Frames = list[tuple[np.ndarray, np.ndarray]]  # pixels, and true boxes by centre and size
Contenders = dict[str, Callable[[], Callable[..., list[Track]]]]


def contenders() -> Contenders:
    return {
        "movers": load("movers").new_step,
        "the peer": lambda: Follower(finder(classical_maps), must_move=True),
    }


def drone_sequences(data: Path) -> list[BoxedVideo]:
    table = data / "drones/boxes.csv"
    videos = boxes_in(table) if table.exists() else []
    for file in sorted(data.glob("UAV123_10fps/anno/UAV123_10fps/*.txt")):
        name, _, part = file.stem.partition("_")
        if part in ("", "1"):  # later parts start part of the way through their frames
            boxes = enumerate(np.loadtxt(file, delimiter=","))
            marks = tuple(Mark(at, tuple(box)) for at, box in boxes if np.isfinite(box).all())
            frames = data / "UAV123_10fps/data_seq/UAV123_10fps" / name
            videos.append(BoxedVideo(frames, name, marks, fps=10))
    named = [replace(video, name=Path(video.name).stem) for video in videos]
    return [video for video in named if video.name not in _STILL]


def decoded(video: BoxedVideo) -> Frames:
    scaler = Scaler(_GEOMETRY)
    frames = []
    for picture, marks in marked_pictures(video, _GEOMETRY.fps):
        pixels = scaler(picture)
        scale = np.tile(np.divide(pixels.shape[1::-1], scaler.source_sides), 2)
        boxes = source_boxes(video, marks or [], scaler.source_sides)
        frames.append((pixels, centred(scale * boxes)))
    return frames


def followed(follower: Callable[..., list[Track]], frames: Frames) -> list[list[Track]]:
    return [follower(pixels, at / _GEOMETRY.fps) for at, (pixels, _) in enumerate(frames)]


def on_target(tracks: list[Track], boxes: np.ndarray) -> np.ndarray:
    """Whether each track's centre is on each box, [tracks, boxes]."""
    centres = centred(np.reshape([track.box for track in tracks], (-1, 4)))[:, None, :2]
    return (abs(centres - boxes[:, :2]) <= boxes[:, 2:] / 2 + _MARGIN).all(axis=2)


def moving_frames(frames: Frames) -> Iterator[int]:
    steps: list[np.ndarray] = []
    for at in range(1, len(frames)):
        (before, was), (after, now) = frames[at - 1 : at + 1]
        if not len(was) or not len(now):
            steps.clear()
            continue
        motion = camera_motion(grey(before), grey(after))
        steps.append(now[0, :2] - moved(was[:, :2], np.eye(3) if motion is None else motion)[0])
        if len(steps) >= LAG and np.linalg.norm(np.sum(steps[-LAG:], axis=0)) >= _LEAST_MOVE:
            yield at


def top_five(video: BoxedVideo, makers: Contenders) -> dict[str, float]:
    """The percentage of frames, while the one target moves, with it in the five surest tracks."""
    frames = decoded(video)
    moving = list(moving_frames(frames))
    shares = {}
    for name, make in makers.items() if moving else ():
        tracks = followed(make(), frames)
        hits = [on_target(tracks[at][:5], frames[at][1]).any() for at in moving]
        shares[name] = 100 * float(np.mean(hits))
    return shares


def top_five_rows(videos: list[BoxedVideo], makers: Contenders) -> Iterator[Row]:
    scores = {video.name: shares for video in videos if (shares := top_five(video, makers))}
    groups = {name: {name} for name in scores} | {"held out": HELD_OUT, "mean": set(scores)}
    for title, names in groups.items():
        if chosen := [scores[name] for name in names & scores.keys()]:
            ours, peer = (float(np.mean([each[name] for each in chosen])) for name in makers)
            least = 90 if title == "mean" else None
            yield Row(f"top five, {title}", ours, "%", least, detail=f"the peer: {peer:.1f}")


def false_track_rows(videos: list[BoxedVideo], makers: Contenders) -> Iterator[Row]:
    """A false track is on no target for most of its life."""
    false = dict.fromkeys(makers, 0)
    found: dict[str, list[bool]] = defaultdict(list)
    for frames in map(decoded, videos):
        for name, make in makers.items():
            lives = defaultdict(list)
            for tracks, (_, boxes) in zip(followed(make(), frames), frames, strict=True):
                on = on_target(tracks, boxes)
                found[name] += map(any, on.T)
                for track, right in zip(tracks, map(any, on), strict=True):
                    lives[track.id].append(right)
            false[name] += sum(bool(np.mean(life) < 0.5) for life in lives.values())
    facts = (f"{name}: {false[name]}, recall {np.mean(found[name]):.2f}" for name in makers)
    detail = "; ".join(facts)
    ours, peer = false.values()
    yield Row("false tracks", ours / max(peer, 1), "x the peer", most=0.5, detail=detail)


def mover_rows() -> Iterator[Row]:
    yield from top_five_rows(drone_sequences(data_dir()), contenders())
    if (table := data_dir() / "thermal/boxes.csv").exists():
        tests = [video for video in boxes_in(table) if video.split == "test"]
        yield from false_track_rows(tests, contenders())
