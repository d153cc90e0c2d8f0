"""What a fresh install must do: installed.py [train]. `make test-installs` runs this."""

import csv
import json
import os
import subprocess
import sys
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
from PIL import Image

import lite_temporalvit as lt
from lite_temporalvit.video.writing import write_video

assert Path(lt.__file__).is_relative_to(sys.prefix)
warnings.filterwarnings("error", module="lite_temporalvit")


def ltvit(*arguments, **options):
    command = [Path(sys.executable).with_name("ltvit"), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, **options)
    assert done.returncode == 0 and b"Warning" not in done.stderr, done.stderr.decode()
    return done.stdout


def labels(output):
    return [line["label"] for line in map(json.loads, output.splitlines()) if "label" in line]


frames = np.full((24, 90, 160, 3), 60, np.uint8)
for number, frame in enumerate(frames):
    frame[30:55, 10 + 4 * number :][:, :35] = 220
video = write_video(Path("right.mp4"), frames, 12)
video.write_bytes(video.read_bytes().replace(b"Lavf", b"\xe9t\xe9 "))  # a tag that is not UTF-8
for backend in ("onnxruntime", "openvino"):
    for precision in ("fp32", "fp16", "int8"):
        found = labels(
            ltvit("predict", "scenes-motion", video, "--backend", backend, "--precision", precision)
        )
        assert len(found) >= 9 and set(found) == {"right"}, (backend, precision, found)
        last = json.loads(
            ltvit(
                "predict", "movers", video, "--backend", backend, "--precision", precision
            ).splitlines()[-1]
        )
        assert abs(last["tracks"][0]["heading"] - 90) < 20, (backend, precision, last)
piped = write_video(Path("right.ts"), frames, 12).read_bytes()
assert set(
    labels(ltvit("predict", "scenes-motion", "-", "--annotate", "seen.mp4", input=piped))
) == {"right"}
assert len(list(lt.read_frames("seen.mp4"))) == len(frames)

exif = Image.Exif()
exif[0x0112] = 6
Image.fromarray(frames[0]).save("turned%02d.jpg", exif=exif)
assert next(lt.read_frames("turned%02d.jpg")).shape == (160, 90, 3)

awkward = Path(os.environ.get("LTVIT_DATA", ""), "video-files")
if awkward.exists() or os.environ.get("LTVIT_REQUIRE_REAL_DATA"):
    for row in csv.DictReader((awkward / "expected.csv").read_text().splitlines()):
        if count := int(row["frames"]):
            shape = (int(row["upright_height"]), int(row["upright_width"]), 3)
            shapes = [frame.shape for frame in lt.read_frames(awkward / row["file"])]
            assert shapes == [shape] * count, row
        if count >= 25:
            assert list(lt.watch("scenes-motion", awkward / row["file"])), row

if "train" in sys.argv:
    table = lt.write_flights("flights", count=5, seconds=8, fps=12)
    ltvit("train", table, "--background", "calm", "--out", "gate", "--epochs", 4)
    assert lt.evaluate("gate", table, precision="int8").top1 > 70
    assert {"left", "right"} <= set(lt.predict("gate", "flights", threshold=0.5).events.label)
    assert lt.explain("gate", "flights/flight5.mp4", "why.png").label in ("left", "right")
    assert lt.train(lt.write_traffic("traffic", 2), "finder", epochs=1).classes == ["car", "walker"]

print(f"Python {sys.version.split()[0]} with PyAV {version('av')}: ok")
