"""Whether bouts of repetitive movement are found at the right rate, and whether any is invented."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median

import av

from listening import Clip, Event, Row, Trial, clips_of, share
from places import data_folder
from puppets import MOVEMENTS, REST_SECONDS, Puppet, approaching_walker, followed_walker
from watching import SPOILERS, spoiled, tracks_of

IN_PLACE = ("wave1", "wave2", "jack", "pjump")
NOT_REPEATED = ("walk", "run", "bend")
ACROSS = ("jump", "skip", "side")
HZ = (0.5, 0.8, 1.3, 2.0, 3.0, 4.0, 5.0, 6.0)
FRAME_RATES = ("15", "25", "30", "variable")


def bouts_in(trial: Trial, files: Sequence[Path]) -> list[list[Event]]:
    return [tracks["repetitive-movement"] for tracks in tracks_of(trial, files)]


def having(results: Sequence[Sequence[Event]]) -> str:
    return share(sum(map(bool, results)), len(results))


def action_rows(trial: Trial) -> list[Row]:
    """The held-out subjects' rows are followed by those of all nine."""
    clips = clips_of("actions") if trial.held_out else trial.clips("actions")
    judged = [clip for clip in clips if clip.label not in ACROSS]

    def rows_of(found: dict[Clip, list[Event]], labels: Sequence[str], row: Row) -> list[Row]:
        chosen = {clip: bouts for clip, bouts in found.items() if clip.label in labels}
        own = [bouts for clip, bouts in chosen.items() if clip.is_held_out == trial.held_out]
        everyone = Row("  all nine subjects", "-", having(list(chosen.values())))
        return [replace(row, kinlens=having(own)), *([everyone] if trial.held_out else [])]

    found = dict(zip(clips, bouts_in(trial, [clip.file for clip in clips]), strict=True))
    table = [
        *rows_of(found, IN_PLACE, Row("A bout in wave1, wave2, jack, pjump", ">= 90%", "")),
        *rows_of(found, NOT_REPEATED, Row("A bout in walk, run, bend", "<= 10%", "")),
        *rows_of(found, ACROSS, Row("A bout in jump, skip, side, across the view", "-", "")),
    ]
    for kind in SPOILERS:
        files = [spoiled(clip.file, kind) for clip in judged]
        found = dict(zip(judged, bouts_in(trial, files), strict=True))
        target = "-" if "flicker" in kind else "10 points"
        table += rows_of(
            found, IN_PLACE, Row(f"With {kind}: wave1, wave2, jack, pjump", target, "")
        )
        table += rows_of(found, NOT_REPEATED, Row(f"With {kind}: walk, run, bend", target, ""))
    return table


def walks_of(trial: Trial) -> list[Path]:
    return [clip.file for clip in trial.clips("actions") if clip.label == "walk"]


def puppets_of(trial: Trial, rate: str) -> list[Puppet]:
    """Two movements at each rate, so that all frame rates together show each movement twice."""
    walks = cycle(walks_of(trial))
    first = FRAME_RATES.index(rate)
    return [
        Puppet(next(walks), MOVEMENTS[(first + index + offset) % len(MOVEMENTS)], hz)
        for index, hz in enumerate(HZ)
        for offset in (0, 1)
    ]


def frequency_rows(trial: Trial) -> list[Row]:
    table, errors = [], []
    for rate in FRAME_RATES:
        puppets = puppets_of(trial, rate)
        results = bouts_in(trial, [puppet.video(rate) for puppet in puppets])
        right = [
            (puppet, bouts[0])
            for puppet, bouts in zip(puppets, results, strict=True)
            if len(bouts) == 1 and abs(float(bouts[0]["attributes"]["hz"]) / puppet.hz - 1) <= 0.1
        ]
        measure = f"Generated, {rate} frames/s: one bout, hz within 10%"
        table.append(Row(measure, "all", share(len(right), len(puppets))))
        table.append(Row("  of the others, with no bout at all", "-", str(results.count([]))))
        for puppet, bout in right:
            errors += [bout["start"] - REST_SECONDS, bout["end"] - REST_SECONDS - puppet.seconds]
    error = f"{median(map(abs, errors)):.2f} s" if errors else "-"
    return [*table, Row("  median error of start and end", "-", error)]


def seconds_of(file: Path) -> float:
    with av.open(str(file)) as container:
        return float((container.duration or 0) / av.time_base)


def false_rows(trial: Trial) -> list[Row]:
    def row(name: str, target: str, files: Sequence[Path]) -> Row:
        count, seconds = sum(map(len, bouts_in(trial, files))), sum(map(seconds_of, files))
        figure = f"{count} in {seconds:.0f} s ({3600 * count / seconds:.0f}/h)"
        return Row(f"Bouts in {name}", target, figure)

    def files(pattern: str) -> list[Path]:
        return sorted(data_folder().glob(pattern))

    faces = files("talking-faces/*.[fm][lp][vg]")
    table = [
        row("walkers that the camera follows", "-", list(map(followed_walker, walks_of(trial)))),
        row("walkers that come nearer", "-", list(map(approaching_walker, walks_of(trial)))),
        row("emotions", "-", [clip.file for clip in trial.clips("emotions")]),
        row("talking-faces", "-", faces),
        row(
            "talking-faces, with rhythmic-shake",
            "-",
            [spoiled(file, "rhythmic-shake") for file in faces],
        ),
        row("the signing clips", "-", files("people/*.mkv")),
    ]
    if trial.held_out:
        homes = files("home-videos/*.mp4")
        table += [
            row("home-videos", "-", homes),
            row("home-videos, hand-held", "-", [spoiled(file, "hand-held") for file in homes]),
            row("one-by-one-person-detection.mp4", "0", files("people/one-by-one-*.mp4")),
        ]
    return table


def rows(trial: Trial) -> list[Row]:
    return action_rows(trial) + frequency_rows(trial) + false_rows(trial)
