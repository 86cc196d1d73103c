"""What the evaluations of the picture share: made videos, a spoiled camera, and the tracks."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from decoding import timed_frames
from listening import Tracks, Trial, read_tracks
from places import CACHE, finished_at
from program import analyze, results_of, scratch_folder

Pixels = NDArray[np.uint8]
# RGB pictures, each with its seconds.
Film = Iterable[tuple[float, Pixels]]
Spoiler = Callable[[Film, np.random.Generator], Film]

# Raise the number when what is made changes.
FOLDER = CACHE / "watching-1"


def tracks_of(trial: Trial, files: Sequence[Path], only: str = "movement") -> list[Tracks]:
    """The events of each track that kinlens makes of each file. Their stems must differ."""
    with scratch_folder() as scratch:
        analyze(files, scratch, ["--only", only, *trial.options])
        return [read_tracks(results_of(file, scratch)) for file in files]


def film_of(file: Path) -> Iterator[tuple[float, Pixels]]:
    for time, frame in timed_frames(file):
        yield float(time), np.asarray(frame.to_ndarray(format="rgb24"), np.uint8)


def made_video(name: str, make: Callable[[np.random.Generator], Film]) -> Path:
    """An H.264 file, made on first use with random numbers that depend only on its name."""
    path = FOLDER / f"{name}.mp4"
    if path.exists():
        return path
    tick = Fraction(1, 6000)
    with finished_at(path) as unfinished, av.open(str(unfinished), "w") as container:
        stream = container.add_stream("libx264", options={"crf": "20", "preset": "veryfast"})
        codec = stream.codec_context
        codec.time_base, codec.max_b_frames, codec.thread_count = tick, 0, 1
        for time, pixels in make(np.random.default_rng(zlib.crc32(name.encode()))):
            if not codec.is_open:
                codec.height, codec.width = pixels.shape[:2]
            frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            frame.pts, frame.time_base = round(time / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def spoiled(file: Path, kind: str) -> Path:
    """The file with one of `SPOILERS`."""
    return made_video(f"{file.stem}-{kind}", lambda rng: SPOILERS[kind](film_of(file), rng))


def shaken(film: Film, rng: np.random.Generator, hz: Sequence[float], size: float) -> Film:
    """Shifts by about `size` picture heights and turns by as many radians, on a rolling shutter."""
    rates = np.array(hz)
    sizes = size / rates / np.linalg.norm(1 / rates)
    phases = rng.uniform(0, 2 * np.pi, (3, len(hz)))

    def pose(time: float) -> NDArray[np.float64]:
        return np.asarray(np.sin(2 * np.pi * rates * time + phases) @ sizes)

    for time, pixels in film:
        height, width = pixels.shape[:2]
        # Each row is read at its own time, over 20 ms.
        rows = np.array([pose(time + 0.02 * y / height) for y in range(height)], np.float32)
        across, down, turn = rows.T[:, :, None]
        zoom = 1 + 3 * size
        x = (np.arange(width, dtype=np.float32) - width / 2) / zoom
        y = (np.arange(height, dtype=np.float32)[:, None] - height / 2) / zoom
        xs = x - turn * y + across * height + width / 2
        ys = y + turn * x + down * height + height / 2
        moved = cv2.remap(pixels, xs, ys, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
        yield time, np.asarray(moved, np.uint8)


def flickering(film: Film, rng: np.random.Generator, bands: float) -> Film:
    """The light changes by 20% each way, at 1 to 5 Hz, in so many bands down the picture."""
    hz = rng.uniform(1, 5)
    for time, pixels in film:
        phases = hz * time + bands * np.linspace(0, 1, len(pixels))
        gains = (1 + 0.2 * np.sin(2 * np.pi * phases)).astype(np.float32)
        yield time, (pixels * gains[:, None, None]).clip(0, 255).astype(np.uint8)


SPOILERS: dict[str, Spoiler] = {
    "hand-held": lambda film, rng: shaken(film, rng, list(rng.uniform(0.5, 7, 8)), 0.02),
    "rhythmic-shake": lambda film, rng: shaken(film, rng, [rng.uniform(1, 5)], 0.025),
    "jitter": lambda film, rng: shaken(film, rng, list(rng.uniform(4, 12, 12)), 0.02),
    "flicker": lambda film, rng: flickering(film, rng, 0),
    "banded-flicker": lambda film, rng: flickering(film, rng, 3),
}
