"""Evaluates all that kinlens hears, beside faster-whisper, on speakers that it was not tuned on."""

import sys
from statistics import median

import repetition
import speakers
import vocalizations
import word_errors
from evaluation import Part, evaluate
from listening import Row, Trial, clips_of
from places import ROOT
from program import analyze, run, scratch_folder
from recording import recording

ROUNDS = 3


def word_rows(trial: Trial) -> list[Row]:
    """On all the clips, with faster-whisper clip by clip, which is more accurate than batched."""
    table = []
    for group in ("child", "adult"):
        clips = [clip for clip in clips_of("child-speech") if clip.label == group]
        ours = word_errors.error_rate(clips, word_errors.kinlens_transcripts(clips, trial))
        peer = "-"
        if trial.with_peer:
            texts = [word_errors.peer_transcript(clip, "default") for clip in clips]
            peer = f"{word_errors.error_rate(clips, texts):.1f}"
        table.append(Row(f"Word error rate, {group}", "-", f"{ours:.1f}", peer))
    return table


def speed_rows(trial: Trial) -> list[Row]:
    """Whole processes in turns, so run it on an idle machine."""
    file = recording(seed=1, minutes=10, hand_held=False)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        with scratch_folder() as scratch:
            ours.append(analyze([file], scratch, ["--only", "speech", *trial.options]).wall_seconds)
        if trial.with_peer:
            theirs.append(
                run([sys.executable, ROOT / "bench" / "peer_speech.py", file]).wall_seconds
            )
    peer = f"{median(theirs):.1f}" if theirs else "-"
    return [
        Row("Seconds for 10 minutes, half of it speech", "<= peer", f"{median(ours):.1f}", peer)
    ]


PARTS: dict[str, Part] = {
    "repetition": repetition.rows,
    "speakers": speakers.rows,
    "vocalizations": vocalizations.rows,
    "words": word_rows,
    "speed": speed_rows,
}


if __name__ == "__main__":
    evaluate(__doc__, PARTS, "faster-whisper")
