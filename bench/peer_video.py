"""The peers' pass over a video: PyAV decodes, and OpenCV measures flow.

The stages overlap, and each second of video is one single-threaded job. That keeps every core busy
without the cost of splitting small operations between threads.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from decoding import Frame, timed_frames
from places import CORES

Pixels = NDArray[np.uint8]
Seen = TypeVar("Seen")

FLOW_WIDTH = 320
FLOW_RATE = 15

_own = threading.local()


@dataclass
class Second:
    # The first is the last of the second before.
    grays: list[Pixels] = field(default_factory=list)
    frame: Frame | None = None  # At its middle.


def small_gray(frame: Frame) -> Pixels:
    size = FLOW_WIDTH, round(FLOW_WIDTH * frame.height / frame.width)
    if frame.format.name != "yuv420p":
        frame = frame.reformat(format="yuv420p")
    # Shrinking the decoder's own brightness plane is faster than any conversion.
    plane = frame.planes[0]
    luma = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)
    shrunk = cv2.resize(luma[: frame.height, : frame.width], size, interpolation=cv2.INTER_AREA)
    return np.asarray(shrunk)


def seconds_of(file: Path) -> Iterator[Second]:
    second, index, flow_step = Second(), 0, -1
    for time, frame in timed_frames(file):
        if time >= index + 1:
            yield second
            second, index = Second(second.grays[-1:]), int(time)
        if int(time * FLOW_RATE) > flow_step:
            flow_step = int(time * FLOW_RATE)
            second.grays.append(small_gray(frame))
        if second.frame is None and time >= index + 0.5:
            second.frame = frame
    yield second


def motion_between(before: Pixels, after: Pixels) -> float:
    if not hasattr(_own, "flow"):
        _own.flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    # The flow is computed at a quarter of the size, so the other values add nothing.
    flow = _own.flow.calc(before, after, None)[::4, ::4].copy()
    camera_x, camera_y, _, _ = cv2.mean(flow)
    return float(cv2.magnitude(flow[..., 0] - camera_x, flow[..., 1] - camera_y).mean())


def measure_video(file: Path, look: Callable[[Frame], Seen]) -> tuple[list[float], list[Seen]]:
    """The motion at each step of the flow, and what `look`, on any thread, sees each second."""
    cv2.setNumThreads(1)

    def measure(second: Second) -> tuple[list[float], list[Seen]]:
        motion = [motion_between(*pair) for pair in pairwise(second.grays)]
        return motion, [] if second.frame is None else [look(second.frame)]

    results = []
    waiting: deque[Future[tuple[list[float], list[Seen]]]] = deque()
    with ThreadPoolExecutor(CORES) as pool:
        for second in seconds_of(file):
            waiting.append(pool.submit(measure, second))
            if len(waiting) > 4 * CORES:
                results.append(waiting.popleft().result())
        results += [job.result() for job in waiting]
    motion = [value for values, _ in results for value in values]
    return motion, [sight for _, sights in results for sight in sights]
