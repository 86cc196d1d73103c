"""Evaluates all that kinlens sees of people, on subjects that it was not tuned on."""

import faces
import people_speed
import rhythm
import tracking
from evaluation import Part, evaluate

PARTS: dict[str, Part] = {
    "rhythm": rhythm.rows,
    "tracking": tracking.rows,
    "faces": faces.rows,
    "speed": people_speed.rows,
}

if __name__ == "__main__":
    evaluate(__doc__, PARTS, "transformers")
