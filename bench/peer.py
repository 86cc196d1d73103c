"""The fastest pipeline of existing tools for what `kinlens analyze` does, on the same models.

PyAV decodes, faster-whisper transcribes (int8, batched, greedy, with voice detection and word
times), ONNX Runtime runs SigLIP and DETR (int8, a frame a second, DETR 224 high), and OpenCV
measures flow (DIS ultrafast, 320 wide, 15 frames a second). The stages overlap.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from checkpoints import SIGLIP_SIDE, detr_int8, siglip_int8, whisper_int8
from decoding import Frame
from detr_arrays import Floats, People, detr_feed, detr_picture, people_among
from peer_speech import timed_words
from peer_video import measure_video
from places import CORES

# Speech is a third of the work or less.
SPEECH_THREADS = max(1, round(CORES / 3))


class Viewer:
    """Looks at frames, from any number of threads."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._siglip = onnxruntime.InferenceSession(siglip_int8(), options)
        self._detr = onnxruntime.InferenceSession(detr_int8(), options)

    def look(self, frame: Frame) -> tuple[Floats, People]:
        guesses = self._detr.run(None, detr_feed(detr_picture(frame)))
        return self._feature(frame), people_among(*guesses)

    def _feature(self, frame: Frame) -> Floats:
        picture = frame.to_ndarray(
            width=SIGLIP_SIDE, height=SIGLIP_SIDE, format="rgb24", interpolation="BICUBIC"
        )
        pixels = picture.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
        return np.asarray(self._siglip.run(None, {"pixels": pixels})[0]).ravel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a recording with picture and sound")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder for results")
    parser.add_argument("--language", help="a code such as en (default: detected)")
    options = parser.parse_args()
    # Converting imports libraries that must not be imported from two threads at once.
    whisper_int8()
    siglip_int8()
    detr_int8()

    with ThreadPoolExecutor(1) as pool:
        words = pool.submit(timed_words, options.file, options.language, SPEECH_THREADS)
        motion, seconds = measure_video(options.file, Viewer().look)
    options.output.mkdir(parents=True, exist_ok=True)
    results = {"words": words.result(), "motion": motion, "people": [seen for _, seen in seconds]}
    (options.output / "results.json").write_text(json.dumps(results))
    np.save(options.output / "scene_features.npy", np.array([row for row, _ in seconds]))


if __name__ == "__main__":
    main()
