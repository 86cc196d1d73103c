"""Writes DETR in the form that ONNX Runtime runs fastest on a processor.

The convolutions are in int8 from end to end, which needs ranges from sample pictures. The
transformer's attention is fused, and its linear layers find their ranges as they run.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from decoding import timed_frames
from detr_arrays import Floats, detr_feed, detr_picture
from onnx_graph import FUSED, Graph, quantize_products
from places import data_folder

EPSILON = 1e-5
HEADS = 8
LAYERS = 6
STAGE_BLOCKS = (3, 4, 6, 3)
BACKBONE = "model.backbone.conv_encoder.model"


def convolve(graph: Graph, x: str, layer: str, norm: str, stride: int = 1) -> str:
    """With the batch normalization after it folded in."""
    kernel = graph.weight(f"{layer}.weight")
    gain = graph.weight(f"{norm}.weight") / np.sqrt(graph.weight(f"{norm}.running_var") + EPSILON)
    bias = graph.weight(f"{norm}.bias") - gain * graph.weight(f"{norm}.running_mean")
    shape = {"strides": [stride] * 2, "pads": [kernel.shape[2] // 2] * 4}
    return graph.add("Conv", x, kernel * gain.reshape(-1, 1, 1, 1), bias, **shape)


def backbone(graph: Graph, pixels: str) -> str:
    x = graph.add("Relu", convolve(graph, pixels, f"{BACKBONE}.conv1", f"{BACKBONE}.bn1", 2))
    x = graph.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, count in enumerate(STAGE_BLOCKS, 1):
        for index in range(count):
            block = f"{BACKBONE}.layer{stage}.{index}"
            stride = 2 if index == 0 and stage > 1 else 1
            y = graph.add("Relu", convolve(graph, x, f"{block}.conv1", f"{block}.bn1"))
            y = graph.add("Relu", convolve(graph, y, f"{block}.conv2", f"{block}.bn2", stride))
            y = convolve(graph, y, f"{block}.conv3", f"{block}.bn3")
            if index == 0:
                x = convolve(graph, x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
            x = graph.add("Relu", graph.add("Add", x, y))
    return x


def attend(graph: Graph, layer: str, x: str, queries: str, keys: str, values: str) -> str:
    inputs = {"q": queries, "k": keys, "v": values}
    parts = [graph.linear(rows, f"{layer}.{role}_proj") for role, rows in inputs.items()]
    y = graph.add("MultiHeadAttention", *parts, domain=FUSED, num_heads=HEADS)
    y = graph.linear(y, f"{layer}.out_proj")
    return graph.norm(graph.add("Add", x, y), f"{layer}_layer_norm")


def attend_within(graph: Graph, block: str, x: str, positions: str) -> str:
    placed = graph.add("Add", x, positions)
    return attend(graph, f"{block}.self_attn", x, placed, placed, x)


def feed_forward(graph: Graph, block: str, x: str) -> str:
    y = graph.linear(graph.add("Relu", graph.linear(x, f"{block}.fc1")), f"{block}.fc2")
    return graph.norm(graph.add("Add", x, y), f"{block}.final_layer_norm")


def transformer(graph: Graph, features: str) -> str:
    kernel = graph.weight("model.input_projection.weight")[:, :, 0, 0].T
    rows = graph.add("Transpose", features, perm=[0, 2, 3, 1])
    rows = graph.add("MatMul", graph.add("Reshape", rows, np.array([1, -1, len(kernel)])), kernel)
    rows = graph.add("Add", rows, graph.weight("model.input_projection.bias"))
    for index in range(LAYERS):
        block = f"model.encoder.layers.{index}"
        rows = feed_forward(graph, block, attend_within(graph, block, rows, "positions"))

    keys = graph.add("Add", rows, "positions")
    learned = graph.weight("model.query_position_embeddings.weight")[None]
    queries, x = graph.constant(learned), graph.constant(np.zeros_like(learned))
    for index in range(LAYERS):
        block = f"model.decoder.layers.{index}"
        x = attend_within(graph, block, x, queries)
        x = attend(graph, f"{block}.encoder_attn", x, graph.add("Add", x, queries), keys, rows)
        x = feed_forward(graph, block, x)
    return graph.norm(x, "model.decoder.layernorm")


def sample_feeds() -> Iterator[dict[str, Floats]]:
    for pattern in ("home-videos/*.mp4", "people/*.m??"):
        for file in sorted(data_folder().glob(pattern)):
            for _, frame in islice(timed_frames(file), 30, 31):
                yield detr_feed(detr_picture(frame))


class Samples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self) -> None:
        self._feeds = sample_feeds()

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def export_detr(name: str, revision: str, path: Path, seven_bits: bool) -> None:
    graph = Graph(hf_hub_download(name, "model.safetensors", revision=revision), "", EPSILON)
    features = backbone(graph, "pixels")
    convolutional = graph.names()
    box = states = transformer(graph, features)
    logits = graph.linear(states, "class_labels_classifier")
    for index in range(3):
        box = graph.linear(box, f"bbox_predictor.layers.{index}")
        box = graph.add("Relu" if index < 2 else "Sigmoid", box)

    inputs = {"pixels": [1, 3, "height", "width"], "positions": [1, "places", 256]}
    model = graph.model(inputs, {logits: [1, 100, 92], box: [1, 100, 4]})
    quantize_static(
        model,
        path,
        Samples(),
        nodes_to_quantize=convolutional,
        op_types_to_quantize=["Conv", "Relu", "MaxPool", "Add"],
        per_channel=True,
        reduce_range=seven_bits,
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
    )
    quantize_products(onnx.load(path), path, seven_bits)
