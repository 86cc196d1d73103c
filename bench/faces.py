"""How often a face is found, whichever way up, and how often the back of a head passes for one."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from listening import Clip, Row, Trial, share
from places import data_folder, ffmpeg, finished_at
from program import run
from watching import FOLDER, tracks_of

TURNS = (0, 90, 180, 270)
DIM = "lutrgb=r=val/5:g=val/5:b=val/5,noise=alls=4:allf=t"
# The settings were chosen on these, and on the room's first 70 s.
TUNING_STEMS = ("bbaf2n", "brbk7n", "id2_vcd_swwp2s", "again", "bird", "book")
ROOM_SPLIT_SECONDS = 70


@dataclass(frozen=True)
class Footage:
    """A file's picture, through FFmpeg's filters."""

    file: Path
    filters: str = "null"

    def turned(self, degrees: int) -> Path:
        """Made on first use. The turn is counterclockwise."""
        name = f"{self.file.stem}-{zlib.crc32(self.filters.encode()):08x}"
        path = FOLDER / "faces" / f"{name}-{degrees}.mp4"
        if path.exists():
            return path
        arguments: list[str | Path]
        if degrees:
            arguments = ["-display_rotation", str(degrees), "-i", self.turned(0), "-c", "copy"]
        else:
            filters = f"fps='min(15,source_fps)',{self.filters},format=yuv420p"
            arguments = ["-i", self.file, "-an", "-vf", filters, "-preset", "veryfast"]
        with finished_at(path) as unfinished:
            run([*ffmpeg(), *arguments, unfinished])
        return path


def found_in(trial: Trial, footage: Sequence[Footage], degrees: int = 0) -> str:
    """Of the seconds in which a person's face was looked for."""
    results = tracks_of(trial, [part.turned(degrees) for part in footage], "people")
    events = [event for tracks in results for event in tracks["people"]]
    found, looks = (
        sum(round(float(event["attributes"].get(name, 0))) for event in events)
        for name in ("faces_found", "face_looks")
    )
    return share(found, looks) if looks else "not looked for"


def rows(trial: Trial) -> list[Row]:
    """It needs the face model, for example under KINLENS_MODELS."""

    def files(pattern: str) -> list[Path]:
        return sorted(data_folder().glob(pattern))

    def by_stem(pattern: str) -> list[Footage]:
        chosen = (file for file in files(pattern) if (file.stem in TUNING_STEMS) != trial.held_out)
        return [Footage(file) for file in chosen]

    homes = [Clip(file, "", file.stem.split("-")[0]) for file in files("home-videos/*.mp4")]
    half = f"trim={'start' if trial.held_out else 'end'}={ROOM_SPLIT_SECONDS},setpts=PTS-STARTPTS"
    facing = {
        "talking-faces": by_stem("talking-faces/*.[fm][lp][vg]"),
        "emotions": [Footage(clip.file) for clip in trial.clips("emotions")[::6]],
        "the signing clips": by_stem("people/*.mkv"),
    }
    others = {
        "home-videos (often turned away)": [
            Footage(clip.file) for clip in homes if clip.is_held_out == trial.held_out
        ],
        "one-by-one (seen from behind)": [
            Footage(file, half) for file in files("people/one-by-one-*.mp4")
        ],
    }
    table = []
    for name, footage in (facing | others).items():
        for degrees in TURNS:
            measure = f"  turned by {degrees} degrees" if degrees else f"Faces found in {name}"
            table.append(Row(measure, "-", found_in(trial, footage, degrees)))
    dim = [Footage(part.file, DIM) for footage in facing.values() for part in footage]
    return [*table, Row("The first three, at a fifth of the brightness", "-", found_in(trial, dim))]
