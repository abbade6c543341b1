import numpy as np
import pytest
import torch

from mlmodels.framing import Square
from mlmodels.methods.sstn import Sstn
from mlmodels.networks.predictor import _Config


@pytest.mark.parametrize("preprocessing", ["snv", "derivative"])
@pytest.mark.parametrize("box", [np.s_[7:13, 16:29], np.s_[:, :], np.s_[29:, :1]])
def test_leaving_out_the_patches_off_the_fruit_changes_no_answer(preprocessing, box):
    torch.manual_seed(0)
    options = {"side": 30, "patch": 5, "components": 0, "preprocessing": preprocessing}
    predictor = Sstn(_Config(bands=13, class_count=3, options=options)).eval().requires_grad_(False)
    predictor.features.derivative.normal_()
    inside = np.zeros((30, 30), bool)
    inside[box] = True
    square = Square(np.random.default_rng(0).random((inside.sum(), 13), np.float32), inside)

    [whole] = predictor.answer(predictor.features(square)[None])

    assert predictor(square).tolist() == pytest.approx(whole.tolist(), abs=1e-6)
