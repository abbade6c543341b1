from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch
from torchvision import models

from datasets.problems import InputError
from mlmodels.registry import method_named
from mlmodels.splits import SplitRule
from mlmodels.views.augmentation import augmented
from mlmodels.views.backbones import DESIGNS, Backbone
from mlmodels.views.head import Head
from mlmodels.views.weights import starting_network
from tests.mlmodels.views.grove import fitted, grove, trained

ONE_FOLD = SplitRule(test_fraction=0, validation_fraction=0.25)
STOCK = {
    "resnet18": models.resnet18,
    "mobilenetv2": models.mobilenet_v2,
    "googlenet": lambda: models.googlenet(transform_input=True, init_weights=False),
    "squeezenet": models.squeezenet1_1,
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BRIXEL_WEIGHTS_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("name", DESIGNS)
@torch.no_grad()
def test_each_backbone_from_a_local_file_gives_its_stock_networks_outputs(name, folder):
    stock, pictures = STOCK[name](), torch.rand(4, 3, 64, 48)
    standard = (pictures - torch.tensor([0.485, 0.456, 0.406])[:, None, None]) / torch.tensor(
        [0.229, 0.224, 0.225]
    )[:, None, None]
    for layer in stock.modules():
        layer.momentum = 1.0
    stock.aux_logits, aux = False, getattr(stock, "aux1", None)
    stock.aux1 = stock.aux2 = None
    stock(standard)  # batch statistics, without which random weights let no signal through
    torch.save(stock.state_dict() | (aux.state_dict(prefix="aux1.") if aux else {}), folder / f"{name}.pth")
    network, origin = starting_network(name, "pretrained", 0)
    expected = stock.eval()(standard)
    assert (origin, expected.std(0).mean() > 1e-4) == (f"{name}.pth", True)
    early = Backbone(name, network, modalities=1, whole=False).eval()
    assert early(pictures).shape == (4, early.width)
    fused = Backbone(name, network, modalities=2, whole=True).eval()
    torch.testing.assert_close(fused(pictures.repeat(1, 2, 1, 1)), expected, atol=2e-3, rtol=1e-2)


def test_without_pretrained_weights_training_stops_and_says_so(folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder))
    safetensors.torch.save_file({"other": torch.ones(1)}, folder / "other.safetensors")
    for weights, code, words in [
        ("pretrained", "weights_unavailable", "resnet18.safetensors"),
        ("absent.pth", "weights_unavailable", "no absent.pth"),
        ("other.safetensors", "bad_weights", "weights of ResNet18"),
        ("../other.safetensors", "bad_options", "weights"),
        (str(folder / "other.safetensors"), "bad_options", "weights"),
    ]:
        with pytest.raises(InputError, match=words) as refusal:
            fitted("class", grove("class", 48), backbone="resnet18", weights=weights)
        assert refusal.value.code == code


@pytest.mark.parametrize("options", [{"preset": "paper"}, {"fine_tune": True}])
def test_fine_tuning_changes_each_modalitys_own_cnn(options):
    model, report = fitted("class", grove("class", 48)[:8], ONE_FOLD, epochs=1, augment=True, **options)
    start = Backbone("squeezenet", starting_network("squeezenet", "random", 0)[0], modalities=1, whole=False)
    kernels = [cnn.stages[1][1].squeeze.weight for cnn in (start, *model.predictor.encoder.cnns)]
    assert len({kernel.detach().cpu().numpy().tobytes() for kernel in kernels}) == (
        2 if "preset" in options else 3
    )
    assert report.curves["epochs"] == [1]


def test_the_paper_preset_is_the_studys_network():
    options = method_named("cnn_lstm").parse_options({"preset": "paper"})
    lstm = Head(1, 1000, 3, options).lstm
    assert (lstm.input_size, lstm.hidden_size, lstm.num_layers, lstm.dropout) == (1000, 128, 2, 0.2)
    assert (options.backbone, options.fusion, options.fine_tune) == ("resnet18", "image", True)
    spelled = method_named("cnn_lstm").parse_options({"backbone": "MobileNet_V2", "modality": "xray"})
    assert (spelled.backbone, spelled.fusion) == ("mobilenetv2", "xray")


@pytest.mark.parametrize("head", ["ring", "lstm"])
@torch.no_grad()
def test_a_masked_view_is_as_if_it_had_never_been_there(head):
    network = Head(2, 7, 3, method_named("cnn_lstm").parse_options({"head": head})).eval()
    for weights in network.parameters():
        weights.normal_()
    features, present = (
        torch.randn(1, 5, 2, 7),
        torch.tensor([1.0, 0, 1, 1, 0])[None, :, None].repeat(1, 1, 2),
    )
    without = network(features[:, [0, 2, 3]], torch.ones(1, 3, 2))
    torch.testing.assert_close(network(features, present), without)
    assert torch.allclose(network(features[:, [2, 3, 0]], torch.ones(1, 3, 2)), without) == (head == "ring")


def test_a_pair_moves_as_one():
    xray = np.zeros((60, 60, 1), np.float32)
    xray[10:14, 44:48] = 0.5
    places = set()
    for seed in range(5):
        pair = augmented([xray.repeat(3, 2), xray], np.random.default_rng(seed))
        photo, other = (np.argwhere(one[..., 0] > one.max() / 2).mean(0) for one in pair)
        np.testing.assert_allclose(photo, other, atol=0.5)
        places.add(tuple(photo.round()))
    assert len(places) == 5


def test_fruit_without_a_modality_are_left_out_unless_most_are():
    cases = list(grove("class", 48)[:10])
    cases[0] = replace(cases[0], observations=cases[0].observations[:3])
    cases[1] = replace(cases[1], observations=cases[1].observations[1:])
    _, report = fitted("class", cases, ONE_FOLD, epochs=1)
    assert {one.code: one.detail[:20] for one in report.warnings} == {
        "missing_modality": "1 fruit (Gclass0-000",
        "missing_view": "1 fruit (Gclass0-001",
    }
    cases[2:] = [replace(case, observations=case.observations[:3]) for case in cases[2:]]
    with pytest.raises(InputError, match="set fusion to rgb or xray"):
        fitted("class", cases, ONE_FOLD)


def test_image_fusion_costs_less_than_feature_fusion():
    image, feature = (trained(fusion=name)[1].findings["network"] for name in ("image", "feature"))
    # Its first layer, 64 kernels of 3 x 3 at 15 x 15 places in three views, reads three more channels.
    assert image["flops"] == feature["flops"] / 2 + 2 * 64 * 27 * 15 * 15 * 3
