"""Movement at a known rate: a real person's still, with drawn arms, in a real room."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from walkers import RATE, Walker, empty_room, walk_of
from watching import Film, Pixels, made_video

SIZE = (512, 288)
MOVEMENTS = ("flap", "rock", "clap", "jump")
REST_SECONDS = 1.0
SLEEVE, SKIN = (60, 70, 110), (205, 160, 135)


def frame_times(rate: str, seconds: float, rng: np.random.Generator) -> Iterator[float]:
    """`rate` is a number a second, or "variable" for 20 to 80 ms between frames."""
    time = 0.0
    while time < seconds:
        yield time
        time += rng.uniform(0.02, 0.08) if rate == "variable" else 1 / float(rate)


def room() -> Pixels:
    return np.asarray(cv2.resize(empty_room(), SIZE, interpolation=cv2.INTER_AREA), np.uint8)


@dataclass(frozen=True)
class Puppet:
    """Rests, moves for `seconds`, and rests again."""

    walk: Path
    movement: str
    hz: float

    @property
    def seconds(self) -> float:
        return math.ceil(max(4, 3 * self.hz)) / self.hz

    def video(self, rate: str) -> Path:
        name = f"{self.walk.stem}-{self.movement}-{self.hz:g}hz-{rate}".replace(".", "_")
        return made_video(name, lambda rng: self.film(rate, rng))

    def film(self, rate: str, rng: np.random.Generator) -> Film:
        background = room()
        for time in frame_times(rate, self.seconds + 2 * REST_SECONDS, rng):
            phase = 2 * math.pi * self.hz * min(max(time - REST_SECONDS, 0), self.seconds)
            yield time, self.drawn(background, -math.cos(phase))

    def drawn(self, background: Pixels, swing: float) -> Pixels:
        figure = min(walk_of(self.walk).figures, key=lambda figure: figure.cover.shape[1])
        rows, columns = figure.cover.shape
        height = 0.65 * SIZE[1]
        # Nobody rocks or jumps as far at a high rate.
        reach = min(1, 2 / self.hz)
        lean = 0.07 * reach * swing if self.movement == "rock" else 0
        lift = 0.12 * reach * max(0, swing + 0.4) / 1.4 if self.movement == "jump" else 0
        # From body heights, with the feet at the origin.
        cos, sin = height * math.cos(lean), height * math.sin(lean)
        placing = np.array([[cos, -sin, 0.4 * SIZE[0]], [sin, cos, 0.92 * SIZE[1] - lift * height]])
        body = placing @ np.array(
            [[1 / rows, 0, -columns / rows / 2], [0, 1 / rows, -1], [0, 0, 1]]
        )
        cover = cv2.warpAffine(figure.cover, body, SIZE)
        colors = cv2.warpAffine(figure.colors, body, SIZE, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.blendLinear(colors, background, cover, 1 - cover)

        def point(x: float, y: float) -> list[int]:
            return [round(16 * value) for value in placing @ (x, y, 1)]

        # The forearm's angle from pointing outward.
        angle = {"flap": 0.6 + 0.5 * swing, "clap": 1.9 + 0.5 * swing}.get(self.movement, -1.4)
        for side in (-1, 1):
            shoulder, elbow = point(side * 0.07, -0.78), point(side * 0.16, -0.62)
            hand = point(side * (0.16 + 0.19 * math.cos(angle)), -0.62 - 0.19 * math.sin(angle))
            arm = [np.array([shoulder, elbow, hand])]
            cv2.polylines(picture, arm, False, SLEEVE, round(0.04 * height), cv2.LINE_AA, 4)
            cv2.circle(picture, hand, round(16 * 0.03 * height), SKIN, -1, cv2.LINE_AA, 4)
        return np.asarray(picture, np.uint8)


def followed_walker(file: Path) -> Path:
    """The camera pans so that the walker stays in the middle."""

    def film(_: np.random.Generator) -> Film:
        walker = Walker(walk_of(file), x=0.9, direction=1, height=0.6)
        background = room()
        wall = np.hstack([background, background[:, ::-1], background])
        for index in range(len(walker.walk.figures)):
            left = round((walker.x_at(index / RATE) - walker.x) * SIZE[1])
            picture = wall[:, left : left + SIZE[0]].copy()
            replace(walker, x=2 * walker.x - walker.x_at(index / RATE)).draw(picture, index / RATE)
            yield index / RATE, picture

    return made_video(f"{file.stem}-followed", film)


def approaching_walker(file: Path) -> Path:
    """The walker's steps stay on the spot, and it grows as if it came from 7 m at 0.8 m/s."""

    def film(_: np.random.Generator) -> Film:
        walk, background = replace(walk_of(file), speed=0), room()
        for index in range(len(walk.figures)):
            height = 3 / (7 - 0.8 * index / RATE)
            picture = background.copy()
            Walker(walk, 0.7, 1, height, floor=0.3 + 0.8 * height).draw(picture, index / RATE)
            yield index / RATE, picture

    return made_video(f"{file.stem}-approaching", film)
