"""The classical peer: peaks of the aligned three-frame difference.

It answers as the finder's network does, so the two share the alignment and the tracker, and differ
only in how they find.
"""

import cv2
import numpy as np

from lite_temporalvit.tracking.finding import STRIDE

BLUR = 4  # pixels
SIDE = 16  # of every box, since a peak has no size
EVEN_CHANGE = 6  # grey levels of blurred change, above the frame's mean, that score one half


def classical_maps(planes: np.ndarray) -> np.ndarray:
    """`planes` [1, H, W, 4] to maps [1, 5, H / 8, W / 8]."""
    change = cv2.GaussianBlur(planes[0, ..., 3].astype(np.float32) / 4, (0, 0), BLUR)
    peaks = change == cv2.dilate(change, np.ones((SIDE + 1, SIDE + 1), np.uint8))
    heights = (change - change.mean()) * peaks
    rows, columns = np.array(heights.shape) // STRIDE
    cells = heights.reshape(rows, STRIDE, columns, STRIDE).swapaxes(1, 2).reshape(rows, columns, -1)
    down, across = np.divmod(cells.argmax(axis=2), STRIDE)
    maps = np.full((1, 5, rows, columns), np.log(SIDE / STRIDE), np.float32)
    maps[0, 0] = np.log(cells.max(axis=2).clip(1e-6) / EVEN_CHANGE)
    maps[0, 1] = (across + 0.5) / STRIDE - 0.5
    maps[0, 2] = (down + 0.5) / STRIDE - 0.5
    return maps
