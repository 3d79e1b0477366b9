"""Writing a network as an ONNX file that the Pi's onnxruntime loads, with its trunk in 8-bit integers."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from models.contract import IR_VERSION, OPSET
from models.geometry import Array
from models.levels import Levels


def export(network: nn.Module, levels: Levels, samples: Sequence[Array], outputs: Sequence[str], path: Path) -> None:
    """`samples` are batches of prepared pictures, from which each layer's range is measured."""
    axes = {name: {0: "batch"} for name in ("levels", *outputs)}
    if "cells" in outputs:  # The finder and the matcher take pictures of any size.
        axes |= {name: {0: "batch", 2: f"{name} rows", 3: f"{name} columns"} for name in outputs if name != "same"}
        axes["levels"] = {0: "batch", 1: "height", 2: "width"}
    draft = path.with_suffix(".draft")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (torch.from_numpy(samples[0]),),
            draft,
            input_names=["levels"],
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )
    model = _quantised(onnx.load(draft, format="protobuf"), levels, samples, draft)
    model.ir_version = IR_VERSION
    draft.write_bytes(model.SerializeToString())
    draft.replace(path)


class _Samples:
    def __init__(self, samples: Sequence[Array]) -> None:
        self._feeds = ({"levels": batch} for batch in samples)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def _quantised(model: onnx.ModelProto, levels: Levels, samples: Sequence[Array], scratch: Path) -> onnx.ModelProto:
    """The heads stay in floats: they are small, and their answers need the precision."""
    first = next(node for node in model.graph.node if node.op_type == "Conv").input[0]
    as_given = {"scale": np.array(levels.step, np.float32), "zero_point": np.array(levels.zero, np.uint8)}
    logging.disable(logging.WARNING)  # It advises steps that these graphs do not need.
    quantization.quantize_static(
        model,
        scratch,
        _Samples(samples),
        per_channel=True,
        reduce_range=True,  # Weights of 7 bits, since sums of 8-bit products overflow on x86 without VNNI.
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_quantize=[node.name for node in model.graph.node if node.name.startswith("/trunk/")],
        extra_options={"TensorQuantOverrides": {first: [as_given]}},
    )
    logging.disable(logging.NOTSET)
    model = onnx.load(scratch, format="protobuf")
    _take_bytes_as_given(model.graph, first)
    return model


def _take_bytes_as_given(graph: onnx.GraphProto, first: str) -> None:
    """Remove the steps that turn the bytes into floats and back into the same bytes."""
    makers = {node.output[0]: node for node in graph.node}
    node = next(node for node in graph.node if node.op_type == "QuantizeLinear" and node.input[0] == first)
    wanted = node.output[0]
    while node.op_type != "Transpose":
        graph.node.remove(node)
        node = makers[node.input[0]]
    node.output[0] = wanted
    used = {name for node in graph.node for name in node.input}
    for unused in [node for node in graph.node if node.op_type == "Constant" and node.output[0] not in used]:
        graph.node.remove(unused)
    del graph.value_info[:]
