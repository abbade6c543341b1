import numpy as np
import pytest
import torch

from mlmodels.chemometrics.operators import savitzky_golay_matrix
from mlmodels.framing import Square
from mlmodels.networks.features import PixelFeatures


@pytest.mark.parametrize("bands", [3, 11, 25, 26, 27, 41, 42, 181])
def test_the_derivative_is_the_whole_filters_for_any_number_of_uneven_bands(bands):
    random = np.random.default_rng(bands)
    matrix = savitzky_golay_matrix(bands, 11, 2, 1, np.cumsum(1 + random.random(bands)))
    features = PixelFeatures(bands, 0, snv=False)
    features.derivative.copy_(torch.from_numpy(matrix))
    pixels = random.random((9, bands), np.float32)

    slopes, _ = features.correct(Square(pixels, np.ones((3, 3), bool)))

    expected = pixels @ matrix
    np.testing.assert_allclose(slopes, expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-5)
