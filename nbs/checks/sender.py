"""A stand-in camera: sender.py TARGET FORMAT WIDTH FPS sends video in real time until killed."""

import sys
import time
from itertools import count

import av
import numpy as np

target, kind, width, fps = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
texture = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
picture = texture.repeat(width // 16, axis=0).repeat(width // 16, axis=1)
with av.open(target, "w", kind, options={"flush_packets": "1"}) as container:
    settings = {"preset": "ultrafast", "tune": "zerolatency", "g": str(max(1, fps // 3))}
    codec = (
        ("mjpeg", fps, {"strict": "unofficial"}) if kind == "mjpeg" else ("libx264", fps, settings)
    )
    stream = container.add_stream(*codec, width=width, height=len(picture))
    for number in count():
        frame = av.VideoFrame.from_ndarray(np.roll(picture, number, axis=1))
        frame.pts = number
        container.mux(stream.encode(frame))
        time.sleep(1 / fps)
