"""Builds graphs for ONNX Runtime from a checkpoint's tensors."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors import safe_open

Shapes = Mapping[str, Sequence[object]]

FUSED = "com.microsoft"


class Graph:
    """Nodes in the order they were added. Each method returns the name of its result."""

    def __init__(self, checkpoint: str, prefix: str, epsilon: float) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[object] = []
        self._checkpoint = safe_open(checkpoint, "numpy")
        self._prefix = prefix
        self._epsilon = epsilon

    def weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._checkpoint.get_tensor(self._prefix + name))

    def add(self, operator: str, *inputs: str | NDArray[np.generic], **attributes: object) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        name = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

    def linear(self, x: str, layer: str) -> str:
        product = self.add("MatMul", x, self.weight(f"{layer}.weight").T)
        return self.add("Add", product, self.weight(f"{layer}.bias"))

    def norm(self, x: str, layer: str) -> str:
        scale, bias = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.add("LayerNormalization", x, scale, bias, epsilon=self._epsilon)

    def constant(self, value: NDArray[np.generic]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def names(self) -> list[str]:
        return [node.name for node in self.nodes]

    def model(self, inputs: Shapes, outputs: Shapes) -> ModelProto:
        ends = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, end[name]) for name in end]
            for end in (inputs, outputs)
        )
        return helper.make_model(
            helper.make_graph(self.nodes, "model", *ends, self.constants),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)],
            ir_version=9,
        )


def quantize_products(model: ModelProto, path: Path, seven_bits: bool) -> None:
    """Writes the model with its linear layers in integers, which find their inputs' ranges."""
    quantize_dynamic(
        model,
        path,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=seven_bits,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
