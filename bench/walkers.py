"""Puts the real walkers of `actions` into a real room, so that where they are is known."""

from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from places import data_folder
from watching import Film, Pixels, film_of

RATE = 25
ROOM_VIDEO = "people/one-by-one-person-detection.mp4"


@dataclass(frozen=True)
class Figure:
    """A person cut out of one frame."""

    colors: Pixels
    cover: NDArray[np.float32]


@dataclass(frozen=True)
class Walk:
    """Figures that walk to the right at `speed` body heights a second."""

    figures: list[Figure]
    height: float
    speed: float


@cache
def empty_room() -> Pixels:
    return next(islice(film_of(data_folder() / ROOM_VIDEO), 20, None))[1]


@cache
def walk_of(file: Path) -> Walk:
    frames = [pixels for _, pixels in film_of(file)]
    background = np.median(frames, axis=0)
    figures, middles = [], []
    for frame in frames:
        differs = (np.abs(frame - background).max(axis=2) > 22).astype(np.uint8)
        closed = cv2.morphologyEx(differs, cv2.MORPH_CLOSE, np.ones((5, 3), np.uint8))
        count, parts, sizes, _ = cv2.connectedComponentsWithStats(closed)
        if count < 2:
            continue
        largest = 1 + int(np.argmax(sizes[1:, cv2.CC_STAT_AREA]))
        x, y, width, height, _ = sizes[largest]
        if x < 2 or x + width > frame.shape[1] - 2 or height < len(frame) / 3:
            continue
        area = np.s_[y : y + height, x : x + width]
        figures.append(Figure(frame[area], (parts[area] == largest).astype(np.float32)))
        middles.append(x + width / 2)
    height = float(np.median([len(figure.cover) for figure in figures]))
    speed = (middles[-1] - middles[0]) / (len(middles) - 1) * RATE / height
    if speed < 0:
        figures = [mirrored(figure) for figure in figures]
    return Walk(figures, height, abs(speed))


def mirrored(figure: Figure) -> Figure:
    return Figure(figure.colors[:, ::-1], figure.cover[:, ::-1])


@dataclass(frozen=True)
class Walker:
    """Places are in shares of the room's height, and times in seconds."""

    walk: Walk
    x: float
    direction: int
    height: float
    floor: float = 0.9
    start: float = 0
    end: float = float("inf")

    def x_at(self, time: float) -> float:
        return self.x + self.direction * self.walk.speed * self.height * (time - self.start)

    def draw(self, picture: Pixels, time: float) -> None:
        if not self.start <= time < self.end:
            return
        figure = self.walk.figures[round(time * RATE) % len(self.walk.figures)]
        figure = figure if self.direction > 0 else mirrored(figure)
        unit, size = len(picture), picture.shape[1::-1]
        scale = self.height * unit / self.walk.height
        rows, columns = figure.cover.shape
        left, top = self.x_at(time) * unit - scale * columns / 2, self.floor * unit - scale * rows
        placing = np.array([[scale, 0, left], [0, scale, top]])
        cover = cv2.warpAffine(figure.cover, placing, size)
        colors = cv2.warpAffine(figure.colors, placing, size, borderMode=cv2.BORDER_REPLICATE)
        picture[:] = cv2.blendLinear(colors, picture, cover, 1 - cover)


def scene(walkers: list[Walker], seconds: float, pillar: float = 0) -> Film:
    """Later walkers hide earlier ones, and a pillar of that width in the middle hides all."""
    for index in range(round(seconds * RATE)):
        picture = empty_room().copy()
        for walker in walkers:
            walker.draw(picture, index / RATE)
        middle, half = picture.shape[1] // 2, round(pillar * len(picture) / 2)
        picture[:, middle - half : middle + half] = (150, 140, 125)
        yield index / RATE, picture
