import pytest
from torch import nn

from benchmarks.labelled_fruit import quietly
from datasets.problems import InputError
from mlmodels.cases import TrainingSet
from mlmodels.registry import method_named
from mlmodels.training import train
from tests.mlmodels.orchard import TARGETS, orchard


@pytest.mark.parametrize("method", ["cnn2d", "cbam"])
def test_the_paper_preset_is_the_studys_network(method):
    options = method_named(method).parse_options({"preset": "paper"})
    config = {"bands": 180, "class_count": 4, "options": dict(options)}
    network = method_named(method).load().build(config).network
    layers = [one for one in network.body.modules() if not isinstance(one, nn.Sequential | nn.Identity)]
    assert [type(one) for one in layers] == [nn.Conv2d, nn.ReLU, nn.AvgPool2d] * 2 + [nn.Conv2d, nn.ReLU]
    assert [tuple(one.weight.shape) for one in layers[::3]] == [(16, 180, 5, 5), *[(16, 16, 5, 5)] * 2]
    assert [one.kernel_size for one in layers[2::3]] == [3, 3]
    assert [one.out_features for one in network.head[::2]] == [144, 4]
    assert bool(list(network.attention.parameters())) == (method == "cbam")
    assert (options.side, options.optimiser, options.learning_rate, options.epochs) == (
        120,
        "adam",
        1e-3,
        100,
    )


@pytest.mark.parametrize("options", [{"kernel": 4}, {"side": 16, "pool": 3}])
def test_options_that_make_no_network_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        method_named("cnn2d").parse_options(options)


@pytest.mark.parametrize("method", ["cnn2d", "cbam"])
def test_the_paper_preset_trains_for_an_epoch(method):
    cases = orchard("class", 8)
    study = TrainingSet(TARGETS["class"], cases, dict.fromkeys((case.sample for case in cases), "train"))
    model, report = train(study, method, {"preset": "paper", "epochs": 1}, quietly)
    assert model.frame.side == 120
    assert report.curves["epochs"] == [1]
    assert 0 < report.curves["training_loss"][0] < 5
