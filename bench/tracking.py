"""Evaluates finding and following people, who the child is, and measures in body heights."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from statistics import median, mode

import numpy as np

from listening import Clip, Event, Row, Tracks, Trial, share
from places import data_folder
from walkers import ROOM_VIDEO, Walker, scene, walk_of
from watching import made_video, spoiled, tracks_of

# Model-labelled, from a picture of the middle of each second: the first and last second in which
# any part of each of the six visitors shows.
VISITS = ((6, 19), (23, 44), (50, 69), (74, 86), (92, 119), (123, 135))
ROOM_SECONDS = 139
ROOM_WIDTH = 16 / 9

ADULT, CHILD = 0.6, 0.4


def head_count(events: Sequence[Event], time: float) -> int:
    return sum(event["start"] <= time < event["end"] for event in events)


def numbers(tracks: Tracks) -> set[str]:
    return {event["who"] for event in tracks["people"]}


def real_rows(trial: Trial) -> list[Row]:
    homes = sorted((data_folder() / "home-videos").glob("*.mp4"))
    room, *others = tracks_of(trial, [data_folder() / ROOM_VIDEO, *homes], "people")
    right = sum(
        head_count(room["people"], second + 0.5) == any(a <= second <= b for a, b in VISITS)
        for second in range(ROOM_SECONDS)
    )
    # Each home video shows one person throughout.
    counts = [
        head_count(tracks["people"], second + 0.5)
        for tracks in others
        for second in range(int(max(e["end"] for e in tracks["people"] + tracks["unobserved"])))
    ]
    return [
        Row("Right head count, seconds of one-by-one", ">= 90%", share(right, ROOM_SECONDS)),
        Row("Its six visitors are counted as", "-", str(len(numbers(room)))),
        Row("Right head count, seconds of home-videos", "-", share(counts.count(1), len(counts))),
    ]


def walks_of(trial: Trial) -> list[Clip]:
    return [clip for clip in trial.clips("actions") if clip.label == "walk"]


def pairs_of(trial: Trial) -> list[tuple[Clip, Clip]]:
    return list(permutations(walks_of(trial), 2))[::2][:8]


def video_of(name: str, walkers: list[Walker], seconds: float, pillar: float = 0) -> Path:
    return made_video(name, lambda _: scene(walkers, seconds, pillar))


def seconds_to_cross(walker: Walker) -> float:
    return (ROOM_WIDTH - 0.5) / (walker.walk.speed * walker.height)


def crossing(behind: Clip, front: Clip, height: float) -> Path:
    walkers = [
        Walker(walk_of(behind.file), 0.25, 1, height, floor=0.88),
        Walker(walk_of(front.file), ROOM_WIDTH - 0.25, -1, ADULT),
    ]
    seconds = min(seconds_to_cross(walker) for walker in walkers)
    return video_of(f"cross-{behind.subject}-{front.subject}-{height}", walkers, seconds)


def have_crossed(tracks: Tracks) -> bool:
    """Whether there are two people, each in one piece, who have changed sides."""
    events = tracks["people"]
    if len(events) != 2:
        return False
    first, last = (events[0]["boxes"][end]["x"] - events[1]["boxes"][end]["x"] for end in (0, -1))
    return bool(first * last < 0)


def is_left_one_the_child(tracks: Tracks) -> bool:
    children = [event for event in tracks["people"] if event["label"] == "child"]
    return bool(children) and children[0]["boxes"][0]["x"] < 0.5


def crossing_rows(trial: Trial) -> list[Row]:
    pairs = pairs_of(trial)
    adults = [crossing(*pair, ADULT) for pair in pairs]
    mixed = [crossing(*pair, CHILD) for pair in pairs]
    shaken = [spoiled(file, "hand-held") for file in mixed]
    found = tracks_of(trial, [*adults, *mixed, *shaken], "people")
    groups = [found[start : start + len(pairs)] for start in range(0, len(found), len(pairs))]
    names = ("of one size", "one two thirds as tall", "the same, hand-held")
    table = [
        Row(
            f"Tracks survive a crossing: {name}",
            "-",
            share(sum(map(have_crossed, group)), len(group)),
        )
        for name, group in zip(names, groups, strict=True)
    ]
    guesses = [is_left_one_the_child(tracks) for tracks in groups[1] + groups[2]]
    return [
        *table,
        Row("The smaller is guessed to be the child", "-", share(sum(guesses), len(guesses))),
    ]


def lone_rows(trial: Trial) -> list[Row]:
    clips = walks_of(trial)
    heights = (0.3, 0.6)
    walkers = [Walker(walk_of(clip.file), 0.25, 1, height) for clip in clips for height in heights]
    names = [f"{clip.subject}-{height}" for clip in clips for height in heights]
    seconds = 3
    plain = [video_of(f"lone-{n}", [w], seconds) for n, w in zip(names, walkers, strict=True)]
    hidden = [
        video_of(f"pillar-{name}", [walker], seconds_to_cross(walker), 0.9 * walker.height)
        for name, walker in zip(names, walkers, strict=True)
    ]
    found = tracks_of(trial, [*plain, *hidden])

    def total(tracks: Tracks, name: str) -> float:
        return sum(float(event["attributes"].get(name, 0)) for event in tracks["people"])

    errors = [
        abs(total(tracks, "traveled_heights") / (walker.walk.speed * seconds) - 1)
        for tracks, walker in zip(found, walkers, strict=False)
    ]
    energies = [total(tracks, "movement_heights") for tracks in found[: len(plain)]]
    ratios = [far / near for far, near in zip(energies[::2], energies[1::2], strict=True)]
    whole = sum(len(tracks["people"]) == 1 for tracks in found[len(plain) :])
    return [
        Row("One track past a pillar as wide as the body is tall", "-", share(whole, len(hidden))),
        Row(
            "Error of the distance traveled: median, most",
            "-",
            f"{median(errors):.0%}, {max(errors):.0%}",
        ),
        Row(
            "Movement at twice the distance, to that at once",
            "-",
            f"{min(ratios):.2f} to {max(ratios):.2f}",
        ),
    ]


def return_rows(trial: Trial) -> list[Row]:
    """One person walks by, then another, and then the first again, running the other way."""
    runs = {clip.subject: clip for clip in trial.clips("actions") if clip.label == "run"}
    files = []
    for first, second in pairs_of(trial):
        walkers = [
            Walker(walk_of(first.file), 0.25, 1, ADULT, end=2),
            Walker(walk_of(second.file), 0.25, 1, ADULT, start=7, end=9),
            Walker(walk_of(runs[first.subject].file), 1.5, -1, 0.5, 0.8, start=14, end=15.2),
        ]
        files.append(video_of(f"return-{first.subject}-{second.subject}", walkers, 16))
    kept = apart = 0
    for tracks in tracks_of(trial, files, "people"):
        who = [
            {e["who"] for e in tracks["people"] if e["start"] <= time < e["end"]}
            for time in (1, 8, 14.6)
        ]
        kept += bool(who[0]) and who[0] == who[2]
        apart += bool(who[1]) and who[0] != who[1]
    return [
        Row("Someone who returns keeps their number", "-", share(kept, len(files))),
        Row("Someone else gets another", "-", share(apart, len(files))),
    ]


def pacing(clip: Clip, height: float, floor: float, x: float, seconds: float) -> list[Walker]:
    """Walks from `x` to the far side of the room, and then to and fro."""
    turns = [Walker(walk_of(clip.file), x, 1 if x < ROOM_WIDTH / 2 else -1, height, floor)]
    while (last := turns[-1]).start < seconds:
        wall = ROOM_WIDTH - 0.25 if last.direction > 0 else 0.25
        end = last.start + abs(wall - last.x) / (last.walk.speed * height)
        turns[-1] = replace(last, end=end)
        turns.append(replace(last, x=wall, direction=-last.direction, start=end))
    return turns


def pacing_rows(trial: Trial) -> list[Row]:
    """Three people of different sizes cross again and again, in every other video hand-held."""
    seconds, clips = 40, walks_of(trial)
    places = ((0.5, 0.8, 0.3), (CHILD, 0.88, 1.0), (0.62, 0.93, 1.5))
    casts, files = [], []
    for first in range(len(clips)):
        three = (clips * 2)[first : first + 3]
        casts.append([pacing(c, *place, seconds) for c, place in zip(three, places, strict=True)])
        name = "-".join(["pacing", *(clip.subject for clip in three)])
        file = video_of(name, [walker for turns in casts[-1] for walker in turns], seconds)
        files.append(spoiled(file, "hand-held") if first % 2 else file)
    kept = total = 0
    for cast, tracks in zip(casts, tracks_of(trial, files, "people"), strict=True):
        # For each person, the numbers of the boxes that are on them while they stand clear.
        given: list[list[str | None]] = [[] for _ in cast]
        for time in (step / 2 for step in range(2 * seconds)):
            xs = [next(w.x_at(time) for w in turns if w.start <= time < w.end) for turns in cast]
            for x, own in zip(xs, given, strict=True):
                if sum(abs(x - other) < 0.25 for other in xs) == 1:
                    own.append(number_at(tracks, time, x))
        usual = [mode(own) for own in given]
        kept += sum(
            g.count(u) for g, u in zip(given, usual, strict=True) if u and usual.count(u) == 1
        )
        total += sum(map(len, given))
    return [Row("Three who pace for 40 s: time under their own number", "-", share(kept, total))]


def number_at(tracks: Tracks, time: float, x: float) -> str | None:
    for event in tracks["people"]:
        times = [box["time"] for box in event["boxes"]]
        middles = [(box["x"] + box["width"] / 2) * ROOM_WIDTH for box in event["boxes"]]
        if (
            event["start"] <= time < event["end"]
            and abs(np.interp(time, times, middles) - x) < 0.12
        ):
            return str(event["who"])
    return None


def rows(trial: Trial) -> list[Row]:
    parts = (real_rows, crossing_rows, pacing_rows, lone_rows, return_rows)
    return [row for part in parts for row in part(trial)]
