"""A stand-in camera: sender.py TARGET FORMAT WIDTH FPS LOOK sends until it is killed."""

import sys
import time
from itertools import count

import av
import numpy as np

target, kind, width, fps = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
look = sys.argv[5]  # moving, frozen or black
random = np.random.default_rng(0)
texture = random.integers(0, 256, (9, 16, 3), np.uint8)
picture = texture.repeat(width // 16, axis=0).repeat(width // 16, axis=1)
options = {"flush_packets": "1"} | ({"hls_time": "2"} if kind == "hls" else {})
with av.open(target, "w", kind, container_options=options) as container:
    settings = {"preset": "ultrafast", "tune": "zerolatency", "g": str(max(1, fps // 3))}
    codec = (
        ("mjpeg", fps, {"strict": "unofficial"}) if kind == "mjpeg" else ("libx264", fps, settings)
    )
    stream = container.add_stream(*codec, width=width, height=len(picture))
    began = time.monotonic()
    for number in count():
        pixels = np.roll(picture, number * (look == "moving"), axis=1) * (look != "black")
        if look == "moving":
            pixels[:8, :8] = random.integers(0, 256, 3)  # so that it never repeats itself
        frame = av.VideoFrame.from_ndarray(pixels)
        frame.pts = number
        container.mux(stream.encode(frame))
        time.sleep(max(0, began + (number + 1) / fps - time.monotonic()))
        began = max(began, time.monotonic() - (number + 2) / fps)  # no burst after a stall
