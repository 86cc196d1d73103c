"""Writes SigLIP's image encoder in the form that ONNX Runtime runs fastest on a processor.

The graph is built from ONNX Runtime's fused operators directly, because its optimizer does not
recognize the attention in PyTorch's export of this model.
"""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from transformers import SiglipConfig

from onnx_graph import FUSED, Graph, quantize_products


def embed(graph: Graph, pixels: str, patch: int, width: int) -> str:
    kernel, bias = (graph.weight(f"embeddings.patch_embedding.{p}") for p in ("weight", "bias"))
    x = graph.add("Conv", pixels, kernel, bias, strides=[patch, patch])
    x = graph.add("Transpose", graph.add("Reshape", x, np.array([1, width, -1])), perm=[0, 2, 1])
    return graph.add("Add", x, graph.weight("embeddings.position_embedding.weight"))


def attend(graph: Graph, x: str, block: str, heads: int) -> str:
    weight, bias = (
        np.concatenate([graph.weight(f"{block}.self_attn.{role}_proj.{part}") for role in "qkv"])
        for part in ("weight", "bias")
    )
    y = graph.norm(x, f"{block}.layer_norm1")
    y = graph.add("Attention", y, weight.T, bias, domain=FUSED, num_heads=heads)
    return graph.add("Add", x, graph.linear(y, f"{block}.self_attn.out_proj"))


def feed_forward(graph: Graph, x: str, block: str, norm: str) -> str:
    y = graph.linear(graph.norm(x, f"{block}.{norm}"), f"{block}.mlp.fc1")
    y = graph.linear(graph.add("FastGelu", y, domain=FUSED), f"{block}.mlp.fc2")
    return graph.add("Add", x, y)


def pool(graph: Graph, x: str, heads: int) -> str:
    query, key, value = np.split(graph.weight("head.attention.in_proj_weight"), 3)
    probe = graph.weight("head.probe") @ query.T
    keys, values = graph.add("MatMul", x, key.T), graph.add("MatMul", x, value.T)
    bias = graph.weight("head.attention.in_proj_bias")
    y = graph.add("MultiHeadAttention", probe, keys, values, bias, domain=FUSED, num_heads=heads)
    return feed_forward(graph, graph.linear(y, "head.attention.out_proj"), "head", "layernorm")


def export_siglip(name: str, revision: str, path: Path, seven_bits: bool) -> None:
    config = SiglipConfig.from_pretrained(name, revision=revision).vision_config
    heads, width, side = config.num_attention_heads, config.hidden_size, config.image_size
    checkpoint = hf_hub_download(name, "model.safetensors", revision=revision)
    graph = Graph(checkpoint, "vision_model.", config.layer_norm_eps)
    x = embed(graph, "pixels", config.patch_size, width)
    for index in range(config.num_hidden_layers):
        block = f"encoder.layers.{index}"
        x = feed_forward(graph, attend(graph, x, block, heads), block, "layer_norm2")
    feature = pool(graph, graph.norm(x, "post_layernorm"), heads)

    model = graph.model({"pixels": [1, 3, side, side]}, {feature: [1, 1, width]})
    quantize_products(model, path, seven_bits)
