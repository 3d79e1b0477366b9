"""Builds the yardstick of `slapref bench`: a network that does the work of ResNet-18, and knows nothing."""

import math
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from models.contract import IR_VERSION, OPSET, YARDSTICK_SHAPE
from models.geometry import Array

SEED_WEIGHTS = 64


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._names, self._rng = (f"t{n}" for n in count()), np.random.default_rng(0)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [name := next(self._names)], **attributes))
        return name

    def constant(self, values: Array) -> str:
        self.constants.append(numpy_helper.from_array(values, name := next(self._names)))
        return name

    def weights(self, *shape: int) -> str:
        """A few numbers repeated. onnxruntime expands them as it loads, so 45 MB of weights ship in 20 kB."""
        few = self._rng.normal(0, 0.02, SEED_WEIGHTS).astype(np.float32)
        many = self.node("Tile", self.constant(few), self.constant(np.array([math.prod(shape) // SEED_WEIGHTS])))
        return self.node("Reshape", many, self.constant(np.array(shape)))

    def conv(self, source: str, inputs: int, outputs: int, kernel: int, stride: int) -> str:
        weights, bias = self.weights(outputs, inputs, kernel, kernel), self.weights(outputs)
        return self.node("Conv", source, weights, bias, strides=[stride] * 2, pads=[kernel // 2] * 4)


def write_yardstick(path: Path) -> None:
    graph, channels = _Graph(), 64
    flow = graph.node("Relu", graph.conv("pictures", 3, channels, 7, 2))
    flow = graph.node("MaxPool", flow, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for width in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = width // channels
        branch = graph.conv(graph.node("Relu", graph.conv(flow, channels, width, 3, stride)), width, width, 3, 1)
        shortcut = flow if stride == 1 else graph.conv(flow, channels, width, 1, stride)
        flow, channels = graph.node("Relu", graph.node("Add", branch, shortcut)), width
    flow = graph.node("MatMul", graph.node("Flatten", graph.node("GlobalAveragePool", flow)), graph.weights(512, 1000))
    inputs = [helper.make_tensor_value_info("pictures", TensorProto.FLOAT, YARDSTICK_SHAPE)]
    outputs = [helper.make_tensor_value_info(flow, TensorProto.FLOAT, (1, 1000))]
    whole = helper.make_graph(graph.nodes, "yardstick", inputs, outputs, graph.constants)
    onnx.save(helper.make_model(whole, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)]), path)
