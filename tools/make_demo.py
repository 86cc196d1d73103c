"""Makes examples/demo.mp4, a synthetic play session, and examples/demo.json, its true events.

Needs FFmpeg on PATH and: pip install huggingface_hub numpy pillow piper-tts scipy soundfile
"""

import json
import math
import subprocess
import tempfile
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont
from piper import PiperVoice, SynthesisConfig
from scipy.signal import resample

Samples = NDArray[np.float32]
Point = tuple[float, float]

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
DURATION = 32.0
SAMPLE_RATE = 22050
FRAME_RATE = 30
WIDTH, HEIGHT = 960, 540
OVERSAMPLING = 2
# Ever narrower and brighter copies of a shape make it look round.
SHADES = [(1, 0.72), (0.88, 0.8), (0.74, 0.87), (0.58, 0.94), (0.38, 1)]


@dataclass(frozen=True)
class Voice:
    piper_name: str
    semitones: float
    slowness: float


@dataclass(frozen=True)
class Utterance:
    speaker: str
    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Movement:
    start: float
    end: float
    hz: float


VOICES = {"adult": Voice("john", 0, 1.05), "child": Voice("ljspeech", 4.5, 1.1)}
LINES = [
    (0.8, "adult", "Look, we have some blocks and a little car."),
    (4.5, "adult", "Do you want the blue block?"),
    (6.9, "child", "Want the blue block."),
    (9.3, "adult", "Here you are. What else can you see?"),
    (13.0, "child", "The red car."),
    (14.8, "child", "The red car."),
    (16.6, "child", "The red car."),
    (18.4, "child", "The red car."),
    (24.6, "adult", "Yes, it is a red car. Shall we make it go?"),
    (28.9, "child", "Make it go fast!"),
]
HAND_MOVEMENT = Movement(start=18.0, end=24.0, hz=3.0)
WALK_START, WALK_END = 25.5, 28.5


def speak(voice: Voice, text: str) -> Samples:
    """Speaks slowly and plays it faster, which raises the formants with the pitch."""
    stem = f"en/en_US/{voice.piper_name}/medium/en_US-{voice.piper_name}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json"))
    speed_up = 2 ** (voice.semitones / 12)
    settings = SynthesisConfig(length_scale=voice.slowness * speed_up, noise_w_scale=0.4)
    sentences = PiperVoice.load(model, config).synthesize(text, settings)
    pause = np.zeros(SAMPLE_RATE // 5)
    slow = np.concatenate([part for s in sentences for part in (s.audio_float_array, pause)])
    samples = np.asarray(resample(slow, round(len(slow) / speed_up)), dtype=np.float32)
    audible = np.flatnonzero(np.abs(samples) > 0.01)
    return samples[audible[0] : audible[-1]]


def make_sound() -> tuple[Samples, list[Utterance]]:
    sound = np.random.default_rng(0).normal(0, 0.0005, int(DURATION * SAMPLE_RATE))
    utterances = []
    for seed, (start, speaker, text) in enumerate(LINES):
        onnxruntime.set_seed(seed)
        samples = speak(VOICES[speaker], text)
        first = round(start * SAMPLE_RATE)
        sound[first : first + len(samples)] += 0.6 * samples
        end = round(start + len(samples) / SAMPLE_RATE, 2)
        utterances.append(Utterance(speaker, text, start, end))
    return sound.astype(np.float32), utterances


def shaded(color: str, brightness: float) -> str:
    return "#" + bytes(round(value * brightness) for value in ImageColor.getrgb(color)).hex()


class Canvas:
    """Flat shapes with smooth edges, in the video's pixels."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)

    @staticmethod
    def _scaled(*values: float) -> list[int]:
        return [round(value * OVERSAMPLING) for value in values]

    def box(self, corner: Point, size: Point, color: str, radius: float = 0) -> None:
        edges = self._scaled(*corner, corner[0] + size[0], corner[1] + size[1])
        self._draw.rounded_rectangle(edges, radius * OVERSAMPLING, fill=color)

    def oval(self, center: Point, radii: Point, color: str) -> None:
        (x, y), (across, down) = center, radii
        self._draw.ellipse(self._scaled(x - across, y - down, x + across, y + down), fill=color)

    def disk(self, center: Point, radius: float, color: str) -> None:
        self.oval(center, (radius, radius), color)

    def stroke(self, points: list[Point], width: int, color: str) -> None:
        path = self._scaled(*(value for point in points for value in point))
        self._draw.line(path, fill=color, width=width * OVERSAMPLING)
        for point in points:
            self.disk(point, width / 2 - 0.25, color)

    def polygon(self, points: list[Point], color: str) -> None:
        self._draw.polygon(self._scaled(*(value for point in points for value in point)), color)

    def limb(self, joints: list[Point], widths: list[float], color: str) -> None:
        for share, shade in SHADES:
            tone = shaded(color, shade)
            ends = [(complex(*at), share * w / 2) for at, w in zip(joints, widths, strict=True)]
            for center, radius in ends:
                self.disk((center.real, center.imag), radius, tone)
            for (first, near), (second, far) in pairwise(ends):
                across = 1j * (second - first) / abs(second - first)
                corners = [first + near * across, second + far * across]
                corners += [second - far * across, first - near * across]
                self.polygon([(corner.real, corner.imag) for corner in corners], tone)

    def text(self, center: Point, words: str, size: int, color: str) -> None:
        font = ImageFont.load_default(size * OVERSAMPLING)
        self._draw.text(self._scaled(*center), words, fill=color, font=font, anchor="mm")

    def rgb_bytes(self) -> bytes:
        return bytes(self._image.reduce(OVERSAMPLING).tobytes())


@dataclass(frozen=True)
class Figure:
    """With a person's proportions and some shading: DETR does not take a flat doll for a person."""

    speaker: str
    feet: Point
    height: float
    head: float  # Its height, as a share of the figure's.
    facing: int
    skin: str
    hair: str
    shirt: str
    trousers: str

    def at(self, forward: float, up: float) -> Point:
        """A place, from the feet and in shares of the height."""
        return self.feet[0] + forward * self.height * self.facing, self.feet[1] - up * self.height

    @property
    def shoulders(self) -> float:
        return 0.955 - self.head


ADULT = Figure("adult", (290, 508), 430, 0.135, 1, "#c98f68", "#3d302e", "#4f8a8b", "#3c4254")
CHILD = Figure("child", (800, 516), 280, 0.17, -1, "#e8b48c", "#6b4330", "#f0b13f", "#46587f")
INK = "#33303a"
TABLE_TOP = 345


def glide(time: float, keys: list[tuple[float, Point]]) -> Point:
    """The position at a time, easing between timed positions."""
    place = float(np.interp(time, [key[0] for key in keys], range(len(keys))))
    index = min(int(place), len(keys) - 2)
    share = (1 - math.cos(math.pi * (place - index))) / 2
    (x0, y0), (x1, y1) = keys[index][1], keys[index + 1][1]
    return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share


def draw_room(canvas: Canvas) -> None:
    canvas.box((0, 0), (WIDTH, HEIGHT), "#f3eadb")
    canvas.box((0, 452), (WIDTH, 10), "#fffaf0")
    canvas.box((0, 462), (WIDTH, 78), "#dcc3a0")
    canvas.oval((480, 512), (390, 24), "#b5c7bd")
    canvas.box((385, 52), (200, 176), "#fffaf0", 8)
    canvas.box((395, 62), (180, 156), "#c3e1ee", 4)
    canvas.disk((540, 96), 18, "#fbe39a")
    canvas.stroke([(416, 116), (452, 116)], 16, "#ffffff")
    canvas.disk((436, 107), 12, "#ffffff")
    canvas.box((482, 60), (6, 160), "#fffaf0")
    canvas.box((393, 142), (184, 6), "#fffaf0")
    canvas.box((775, 128), (140, 8), "#b98b5e", 3)
    for index, color in enumerate(["#d9695a", "#4f8a8b", "#f0b13f", "#7c8fc4"]):
        height = 50 - 7 * (index % 3)
        canvas.box((788 + 17 * index, 128 - height), (15, height), color, 2)
    canvas.disk((884, 112), 16, "#8fb58a")
    for tip in [(50, 352), (78, 322), (108, 356)]:
        canvas.stroke([(78, 430), tip], 4, "#5f8f66")
        canvas.oval(tip, (15, 27), "#77a67a")
    canvas.box((50, 420), (56, 58), "#cf8467", 10)
    canvas.box((20, 20), (104, 30), "#fffaf0", 15)
    canvas.text((72, 34), "synthetic", 17, "#5c5650")


def draw_legs(canvas: Canvas, figure: Figure, stride: float) -> None:
    """`stride` is from -1 to 1, and 0 when standing."""
    hips = 0.6 * figure.shoulders
    for side in (-1, 1):
        step = 0.05 * side * stride
        lift = 0.02 * max(0, side * stride)
        joints = [(0.043 * side, hips), (0.055 * side + step, 0.55 * hips + lift)]
        joints.append((0.06 * side + step, 0.045 + lift))
        shoe = figure.at(joints[-1][0] + 0.015, 0.015 + lift)
        canvas.oval(shoe, (0.048 * figure.height, 0.022 * figure.height), INK)
        widths = [share * figure.height for share in (0.1, 0.072, 0.052)]
        canvas.limb([figure.at(*joint) for joint in joints], widths, figure.trousers)


def draw_head(canvas: Canvas, figure: Figure, mouth: float) -> None:
    size = figure.head * figure.height

    def at(forward: float, down: float) -> Point:
        return figure.at(forward * figure.head, 1 - down * figure.head)

    canvas.stroke([at(0, 0.8), at(0, 1.2)], round(0.36 * size), shaded(figure.skin, 0.82))
    canvas.oval(at(-0.02, 0.38), (0.42 * size, 0.42 * size), figure.hair)
    canvas.oval(at(0.03, 0.56), (0.35 * size, 0.46 * size), figure.skin)
    canvas.oval(at(0, 0.17), (0.33 * size, 0.16 * size), figure.hair)
    canvas.oval(at(-0.34, 0.58), (0.06 * size, 0.1 * size), shaded(figure.skin, 0.9))
    for forward in (-0.07, 0.21):
        canvas.oval(at(forward, 0.52), (0.04 * size, 0.035 * size), INK)
        canvas.stroke([at(forward - 0.06, 0.41), at(forward + 0.06, 0.41)], 1, figure.hair)
    canvas.stroke([at(0.09, 0.57), at(0.11, 0.68), at(0.06, 0.69)], 2, shaded(figure.skin, 0.8))
    if mouth > 0.1:
        canvas.oval(at(0.07, 0.82), (0.1 * size, (0.022 + 0.06 * mouth) * size), "#7d3b38")
    else:
        smile = [at(0.07 + step, 0.84 - 3 * step**2) for step in (-0.12, -0.06, 0, 0.06, 0.12)]
        canvas.stroke(smile, 2, "#7d3b38")


def draw_arm(canvas: Canvas, figure: Figure, side: int, hand: Point) -> None:
    shoulder = figure.at(0.1 * side, figure.shoulders - 0.015)
    reach = complex(*hand) - complex(*shoulder)
    bend = math.sqrt(max(0, (0.175 * figure.height / abs(reach)) ** 2 - 0.25))
    # Two bones of equal length meet beside the middle of the line from shoulder to hand.
    elbow = complex(*shoulder) + reach * complex(0.5, side * figure.facing * bend)
    joints = [shoulder, (elbow.real, elbow.imag), hand]
    widths = [share * figure.height for share in (0.056, 0.044, 0.03)]
    canvas.limb(joints, widths, figure.skin)
    cuff = (complex(*shoulder) + 2 * elbow) / 3
    canvas.limb([shoulder, (cuff.real, cuff.imag)], [1.15 * widths[0]] * 2, figure.shirt)
    canvas.disk(hand, 0.024 * figure.height, figure.skin)


def hanging_hand(figure: Figure, side: int) -> Point:
    return figure.at(0.15 * side, figure.shoulders - 0.358)


def draw_figure(
    canvas: Canvas, figure: Figure, hands: list[Point], mouth: float, stride: float = 0
) -> None:
    """`hands` are the one behind and the one in front."""
    canvas.oval(figure.at(0, 0), (0.17 * figure.height, 0.022 * figure.height), "#b3a88f")
    draw_legs(canvas, figure, stride)
    top, hem = figure.shoulders + 0.02, 0.6 * figure.shoulders
    outline = [(0.035, top + 0.015), (0.11, top - 0.012), (0.088, hem + 0.12), (0.098, hem)]
    for width, shade in SHADES:
        sides = [*outline, *((-forward, up) for forward, up in reversed(outline))]
        canvas.polygon([figure.at(width * x, y) for x, y in sides], shaded(figure.shirt, shade))
    draw_head(canvas, figure, mouth)
    for side, hand in zip((-1, 1), hands, strict=True):
        draw_arm(canvas, figure, side, hand)


def draw_table(canvas: Canvas) -> None:
    for x in (392, 592):
        canvas.box((x, TABLE_TOP), (14, 500 - TABLE_TOP), "#b98b5e", 4)
    canvas.box((372, TABLE_TOP), (254, 16), "#cfa06d", 8)
    for column, row, color in [(0, 1, "#8fb58a"), (1, 1, "#f0b13f"), (0.5, 2, "#a98bc0")]:
        canvas.box((418 + 32 * column, TABLE_TOP - 30 * row), (30, 30), color, 4)


def draw_car(canvas: Canvas, x: float) -> None:
    canvas.box((x - 20, TABLE_TOP - 44), (42, 28), "#d9483b", 10)
    canvas.box((x - 36, TABLE_TOP - 28), (72, 19), "#d9483b", 8)
    canvas.box((x - 13, TABLE_TOP - 39), (28, 11), "#dff0f7", 4)
    for wheel in (x - 20, x + 20):
        canvas.disk((wheel, TABLE_TOP - 9), 9, INK)
        canvas.disk((wheel, TABLE_TOP - 9), 3.5, "#fffaf0")


def child_hand(child: Figure, time: float, side: int) -> Point:
    start, end = HAND_MOVEMENT.start, HAND_MOVEMENT.end
    rest, raised = hanging_hand(child, side), child.at(0.36 * side, child.shoulders - 0.02)
    keys = [(start - 0.8, rest), (start, raised), (end, raised), (end + 0.8, rest)]
    if side == 1:
        keys += [(28.6, rest), (29.6, (622, 322)), (30.2, (596, 322)), (31.4, rest)]
    x, y = glide(time, keys)
    if start <= time < end:
        y += 26 * math.sin(2 * math.pi * HAND_MOVEMENT.hz * (time - start))
    return x, y


def draw_child(canvas: Canvas, time: float, mouth: float) -> None:
    at_table = (690, CHILD.feet[1])
    child = replace(CHILD, feet=glide(time, [(WALK_START, CHILD.feet), (WALK_END, at_table)]))
    way = (CHILD.feet[0] - child.feet[0]) / (CHILD.feet[0] - at_table[0])
    hands = [child_hand(child, time, side) for side in (-1, 1)]
    draw_figure(canvas, child, hands, mouth, stride=math.sin(3 * math.pi * way))


def draw_frame(time: float, mouths: dict[str, float]) -> bytes:
    canvas = Canvas()
    draw_room(canvas)
    draw_table(canvas)
    draw_car(canvas, glide(time, [(29.6, (580, 0)), (30.8, (530, 0))])[0])

    on_table, held, on_tower = (380.0, 315.0), (420.0, 205.0), (434.0, 255.0)
    block_keys = [(4.2, on_table), (5.4, held), (9.2, held), (10.6, on_tower)]
    canvas.box(glide(time, block_keys), (30, 30), "#4a7fd0", 4)
    rest = hanging_hand(ADULT, 1)
    grips = [(when, (x - 4, y + 8)) for when, (x, y) in block_keys]
    hands = [hanging_hand(ADULT, -1), glide(time, [(3.2, rest), *grips, (12.0, rest)])]
    draw_figure(canvas, ADULT, hands, mouths.get(ADULT.speaker, 0))
    draw_child(canvas, time, mouths.get(CHILD.speaker, 0))
    return canvas.rgb_bytes()


def write_video(path: Path, sound: Samples, utterances: list[Utterance]) -> None:
    with tempfile.NamedTemporaryFile(suffix=".wav") as wave:
        soundfile.write(wave.name, sound, SAMPLE_RATE)
        pictures = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FRAME_RATE} -i -"
        encoding = (
            "-vf scale=out_color_matrix=bt709,format=yuv420p,"
            "setparams=color_primaries=bt709:color_trc=bt709 "
            "-c:v libx264 -tune animation -crf 22 -g 120 -bsf:v filter_units=remove_types=6 "
            "-c:a aac -b:a 56k -map_metadata -1 -fflags +bitexact -flags +bitexact "
            "-movflags +faststart"
        )
        command = ["ffmpeg", "-v", "error", "-y", *pictures.split(), "-i", wave.name]
        command += [*encoding.split(), str(path)]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
            assert encoder.stdin is not None
            for index, heard in enumerate(sound.reshape(-1, SAMPLE_RATE // FRAME_RATE)):
                time = index / FRAME_RATE
                opening = min(1.0, 8 * float(heard.std()))
                mouths = {u.speaker: opening for u in utterances if u.start <= time < u.end}
                encoder.stdin.write(draw_frame(time, mouths))
    if encoder.returncode:
        raise subprocess.CalledProcessError(encoder.returncode, command)


def main() -> None:
    sound, utterances = make_sound()
    write_video(EXAMPLES / "demo.mp4", sound, utterances)
    truth = {
        "duration": DURATION,
        "utterances": [asdict(utterance) for utterance in utterances],
        "movement": asdict(HAND_MOVEMENT),
    }
    (EXAMPLES / "demo.json").write_text(json.dumps(truth, indent=2) + "\n")


if __name__ == "__main__":
    main()
