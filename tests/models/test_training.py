import numpy as np
import pytest

from models.scenes import stock
from vision.networks import open_session

torch = pytest.importorskip("torch", reason="training needs the `train` extra")
pytestmark = pytest.mark.skipif(not stock.installed(), reason=f"training needs Debian's {stock.PACKAGES}")


@pytest.mark.parametrize("name", ["finder", "squarer", "namer"])
def test_training_carries_on_from_its_checkpoint_and_exports_what_it_learnt(name, tmp_path):
    from models.training.course import COURSES, train

    course, saved = COURSES[name], []
    for steps in (1, 2):
        train([name], steps / course.steps, tmp_path, tmp_path)
        saved.append(torch.load(tmp_path / f"{name}.pt"))
    assert [its["optimiser"]["state"][0]["step"] for its in saved] == [1, 2]

    network = course.network()
    network.load_state_dict(saved[-1]["network"])
    pictures = np.random.default_rng(0).integers(0, 255, (3, *course.size[::-1], 3), np.uint8)
    wanted = network.eval()(torch.from_numpy(pictures))
    exported = open_session(str(tmp_path / f"{name}.onnx")).run(None, {"pictures": pictures})
    for ours, theirs in zip(exported, wanted if isinstance(wanted, tuple) else [wanted], strict=True):
        np.testing.assert_allclose(ours, theirs.detach().numpy(), atol=1e-3)
