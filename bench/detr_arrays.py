"""What goes into DETR and what comes out of it, for the peers."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from decoding import Frame

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]
People = list[list[float]]

HEIGHT = 224
STRIDE = 32
COLOR_MEAN = np.array([0.485, 0.456, 0.406], np.float32).reshape(3, 1, 1)
COLOR_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32).reshape(3, 1, 1)
PERSON = 1
LEAST_SCORE = 0.9


def detr_picture(frame: Frame) -> Pixels:
    width = round(HEIGHT * frame.width / frame.height)
    picture = frame.to_ndarray(width=width, height=HEIGHT, format="rgb24", interpolation="AREA")
    return np.asarray(picture)


def detr_pixels(picture: Pixels) -> Floats:
    planes = np.ascontiguousarray(picture.transpose(2, 0, 1), np.float32)
    return np.asarray((planes / 255 - COLOR_MEAN) / COLOR_DEVIATION, np.float32)[None]


@cache
def positions(rows: int, columns: int) -> Floats:
    places = np.indices((rows, columns)).reshape(2, -1).T + 1
    phases = (2 * np.pi * places / (rows, columns))[..., None] / 10000 ** (np.arange(64) / 64)
    waves = np.stack([np.sin(phases), np.cos(phases)], -1)
    return waves.reshape(1, rows * columns, -1).astype(np.float32)


def detr_feed(picture: Pixels) -> dict[str, Floats]:
    """The inputs of the graph that detr_export.py writes."""
    rows, columns = (-(-side // STRIDE) for side in picture.shape[:2])
    return {"pixels": detr_pixels(picture), "positions": positions(rows, columns)}


def people_among(logits: Floats, boxes: Floats) -> People:
    """Each one's center, width and height in shares of the picture, and score."""
    scores = 1 / np.exp(logits[0] - logits[0, :, PERSON, None]).sum(1)
    people: People = np.column_stack([boxes[0], scores])[scores >= LEAST_SCORE].tolist()
    return people
