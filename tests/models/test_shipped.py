import onnx
import pytest

import models

FILES = sorted(models.FOLDER.glob("*.onnx"))


def test_the_models_total_at_most_5_mb():
    assert [path.stem for path in FILES] == ["checker", "finder", "matcher", "namer", "squarer", "yardstick"]
    assert sum(path.stat().st_size for path in FILES) <= 5_000_000


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_is_in_a_format_that_the_pis_onnxruntime_loads(path):
    model = onnx.load(path)
    onnx.checker.check_model(model)
    assert (model.ir_version, [(its.domain, its.version) for its in model.opset_import]) == (8, [("", 17)])


def test_the_yardstick_does_the_work_of_resnet_18():
    model = onnx.shape_inference.infer_shapes(onnx.load(models.FOLDER / "yardstick.onnx"))
    shapes = {its.name: [dim.dim_value for dim in its.type.tensor_type.shape.dim] for its in model.graph.value_info}
    products = 0
    for node in (node for node in model.graph.node if node.op_type == "Conv"):
        (outputs, inputs, tall, wide), (*_, rows, columns) = shapes[node.input[1]], shapes[node.output[0]]
        products += outputs * inputs * tall * wide * rows * columns
    assert products == pytest.approx(1.814e9, rel=0.001)
