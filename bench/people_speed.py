"""Times finding people and their movement, beside DETR in transformers with plain flow."""

import sys
from pathlib import Path
from statistics import median

from listening import Row, Trial
from places import ROOT
from program import analyze, run, scratch_folder
from recording import recording
from speed import WARM_UP

ROUNDS = 2


def kinlens_seconds(file: Path, trial: Trial) -> float:
    with scratch_folder() as scratch:
        return analyze([file], scratch, ["--only", "people,movement", *trial.options]).wall_seconds


def peer_seconds(file: Path, variables: dict[str, str]) -> float:
    with scratch_folder() as scratch:
        script = ROOT / "bench" / "peer_people.py"
        return run([sys.executable, script, file, "-o", scratch], variables).wall_seconds


def rows(trial: Trial) -> list[Row]:
    """Whole processes in turns, so run it on an idle machine."""
    file = recording(seed=1, minutes=10, hand_held=False)
    # Downloads, first reads from the disk and compiling the peer's libraries are not timed.
    kinlens_seconds(WARM_UP, trial)
    if trial.with_peer:
        peer_seconds(WARM_UP, {"PYTHONDONTWRITEBYTECODE": ""})

    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(kinlens_seconds(file, trial))
        if trial.with_peer:
            theirs.append(peer_seconds(file, {"HF_HUB_OFFLINE": "1"}))
    peer = f"{median(theirs):.1f}" if theirs else "-"
    measure = "Seconds for 10 minutes, people and movement"
    return [Row(measure, "< peer / 2", f"{median(ours):.1f}", peer)]
