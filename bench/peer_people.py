"""DETR in transformers (fp32, 224 high, a frame a second) beside the flow of peer_video.py."""

import argparse
import json
from pathlib import Path

import torch
from transformers import DetrForObjectDetection

from checkpoints import DETR
from decoding import Frame
from detr_arrays import People, detr_picture, detr_pixels, people_among
from peer_video import measure_video


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a video")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for results")
    options = parser.parse_args()
    name, revision = DETR
    torch.set_num_threads(1)
    model = DetrForObjectDetection.from_pretrained(name, revision=revision)
    model = model.to(memory_format=torch.channels_last)

    def look(frame: Frame) -> People:
        pixels = torch.from_numpy(detr_pixels(detr_picture(frame)))
        with torch.inference_mode():
            guesses = model(pixels.contiguous(memory_format=torch.channels_last))
        return people_among(guesses.logits.numpy(), guesses.pred_boxes.numpy())

    motion, people = measure_video(options.file, look)
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "results.json").write_text(json.dumps({"motion": motion, "people": people}))


if __name__ == "__main__":
    main()
