"""Draw the README's picture: picture.py VIDEO, for a video of the CC0 thermal set."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import lite_temporalvit as lt
from lite_temporalvit.plots.annotate import annotated

frames = list(lt.read_frames(sys.argv[1]))
answers = [each for each in lt.watch("movers", sys.argv[1]) if isinstance(each, lt.Tracks)]
sides = frames[0].shape[1::-1]
chosen = (answers[len(answers) * quarter // 4] for quarter in (1, 2, 3))
panels = [annotated(frames[each.frame], each, sides) for each in chosen]
divided = [np.pad(each, ((0, 0), (2, 2), (0, 0)), constant_values=255) for each in panels]
Image.fromarray(np.hstack(divided)).save(
    Path(__file__).parents[1] / "docs/finding.png", optimize=True
)
