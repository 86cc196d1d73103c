"""Writes what the models' reference implementations give for a few small inputs.

The tests in src/models compare the C++ models with these files. It needs torch, transformers, timm,
sentencepiece, av, onnxruntime and silero-vad, and the models that `kinlens models pull` installs.
Run it again after fit_voice_probe.py or make_demo.py.
"""

import json

import av
import numpy as np
import torch
from safetensors.torch import save_file
from silero_vad import load_silero_vad
from transformers import (
    AutoTokenizer,
    DetrForObjectDetection,
    SiglipModel,
    WhisperFeatureExtractor,
    WhisperForConditionalGeneration,
)
from transformers.image_utils import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from pins import ROOT, pinned
from voice_features import features_of

TARGET = ROOT / "src" / "models" / "testdata"
DEMO = ROOT / "examples" / "demo.mp4"
RATE = 16000
WHISPER = "openai/whisper-base"
SIGLIP = "google/siglip-base-patch16-224"
DETR = "facebook/detr-resnet-50"

TEXTS = [
    "a photo of a child playing with toys at a table",
    "Look, we have some blocks!",
    " It's   the child's 3rd try; they'll've won 1,234.50 €",
    "¿Dónde está el niño? Ça va, Søren. Straße İstanbul",
    "cafe\u0301 and café",
    "Привет, мир. ΟΔΟΣ",
    "红色的车 ありがとう 안녕",
    "नमस्ते مرحبا",
    "happy 😀 family 👨‍👩‍👧 flag 🇧🇷",
    "tabs\tand\nnew lines\r\n\n  end  ",
    "no\u00a0break\u2003space ﬁ ²",
    "",
    "word " * 80,
]


def demo_samples() -> torch.Tensor:
    """The demo's first sentence. Half precision keeps the file small and is exact to read."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(DEMO) as demo:
        parts = [p.to_ndarray()[0] for f in demo.decode(audio=0) for p in resampler.resample(f)]
    return torch.from_numpy(np.concatenate(parts)[RATE // 2 : 4 * RATE]).half()


def demo_picture() -> torch.Tensor:
    """Half of SigLIP's size: each pixel is repeated twice in both directions."""
    with av.open(DEMO) as demo:
        frame = next(demo.decode(video=0))
        return torch.from_numpy(frame.to_ndarray(width=112, height=112, format="rgb24")).half()


def voice_references(samples: torch.Tensor) -> dict[str, torch.Tensor]:
    detector = load_silero_vad(onnx=True)
    chunks = samples[: len(samples) // 512 * 512].split(512)
    speech = torch.cat([detector(chunk, RATE) for chunk in chunks])
    [features] = features_of([(samples.numpy(), speech[:, 0].numpy())])
    lines = (ROOT / "src/models/voice_probe.txt").read_text().splitlines()
    probe = [np.array(line.split(), np.float32) for line in lines if not line.startswith("#")]
    outputs = [features.rows[:, : len(line) - 1] @ line[1:] + line[0] for line in probe]
    return {
        "voice": speech,
        "voiced_steps": torch.tensor(features.steps).float(),
        "voice_rows": torch.tensor(np.array(outputs).T),
    }


def whisper_references(samples: torch.Tensor) -> dict[str, torch.Tensor]:
    model = WhisperForConditionalGeneration.from_pretrained(**pinned(WHISPER))
    tokenizer = AutoTokenizer.from_pretrained(**pinned(WHISPER))
    mel = WhisperFeatureExtractor()(samples.numpy(), sampling_rate=RATE, return_tensors="pt")
    prompt = "<|startoftranscript|><|en|><|transcribe|><|notimestamps|> Look, we have"
    tokens = torch.tensor([tokenizer.encode(prompt, add_special_tokens=False)])
    states = model.model(mel.input_features, decoder_input_ids=tokens)
    return {
        "mel_every_10th": mel.input_features[0].T[:400:10],
        "encoded_every_100th": states.encoder_last_hidden_state[0, ::100],
        "tokens": tokens[0].float(),
        "decoded": states.last_hidden_state[0],
    }


def siglip_references(picture: torch.Tensor) -> dict[str, torch.Tensor]:
    model = SiglipModel.from_pretrained(**pinned(SIGLIP))
    tokenizer = AutoTokenizer.from_pretrained(**pinned(SIGLIP))
    pixels = picture.repeat_interleave(2, 0).repeat_interleave(2, 1).permute(2, 0, 1) / 127.5 - 1
    tokens = tokenizer(TEXTS[:2], padding="max_length", max_length=64, return_tensors="pt")
    return {
        "picture_features": model.vision_model(pixels[None]).pooler_output,
        "text_features": model.text_model(tokens.input_ids).pooler_output,
    }


def detr_references(picture: torch.Tensor) -> dict[str, torch.Tensor]:
    """At a size that none of its strides divides."""
    model = DetrForObjectDetection.from_pretrained(**pinned(DETR))
    planes = picture.permute(2, 0, 1)[None].double()
    enlarged = torch.nn.functional.interpolate(planes, (219, 331), mode="bilinear")
    # Just under a half, because exact halves occur and could be rounded either way.
    colors = (enlarged[0].permute(1, 2, 0) + 0.499).byte() / 255
    pixels = (colors - torch.tensor(IMAGENET_DEFAULT_MEAN)) / torch.tensor(IMAGENET_DEFAULT_STD)
    guesses = model(pixels.permute(2, 0, 1)[None])
    return {"detr_logits": guesses.logits[0], "detr_boxes": guesses.pred_boxes[0]}


def write_tokens() -> None:
    whisper = AutoTokenizer.from_pretrained(**pinned(WHISPER))
    siglip = AutoTokenizer.from_pretrained(**pinned(SIGLIP))
    cases = [
        {
            "text": text,
            "whisper": whisper.encode(text, add_special_tokens=False),
            "siglip": siglip.encode(text, truncation=True, max_length=64),
        }
        for text in TEXTS
    ]
    lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
    (TARGET / "tokens.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def main() -> None:
    samples, picture = demo_samples(), demo_picture()
    with torch.inference_mode():
        tensors = {
            "samples": samples,
            "picture": picture,
            **voice_references(samples.float()),
            **whisper_references(samples.float()),
            **siglip_references(picture.float()),
            **detr_references(picture.float()),
        }
    save_file({k: v.contiguous() for k, v in tensors.items()}, TARGET / "references.safetensors")
    write_tokens()


if __name__ == "__main__":
    main()
