"""The study's four CNNs, each cut into stages that end at strides 4, 8, 16 and 32."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_HALVES = (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)
_POOL = partial(nn.AdaptiveAvgPool2d, 1)


@dataclass(frozen=True)
class Design:
    title: str
    library: str
    model: str  # the library's name for it
    cut: Callable[[Any], list[list[nn.Module]]]  # the four stages, and then the classifier
    channels: tuple[int, int, int]  # at the end of the first three stages
    levels: tuple[tuple[float, ...], tuple[float, ...]] = _IMAGENET  # the mean and spread that it expects


def _resnet(net: Any) -> list[list[nn.Module]]:
    first = [net.conv1, net.bn1, net.act1, net.maxpool, net.layer1]
    return [first, [net.layer2], [net.layer3], [net.layer4], [_POOL(), nn.Flatten(), net.fc]]


def _mobilenet(net: Any) -> list[list[nn.Module]]:
    """Cut just after an expansion, since the narrow layers between its blocks say little until expanded."""
    stages: list[list[nn.Module]] = [[net.conv_stem, net.bn1]]
    for number, (first, *rest) in enumerate(net.blocks):
        if number in (2, 3, 5):  # these halve the maps, and so have no shortcut
            stages[-1] += [first.conv_pw, first.bn1]
            stages.append([first.conv_dw, first.bn2, first.conv_pwl, first.bn3, *rest])
        else:
            stages[-1] += [first, *rest]
    stages[-1] += [net.conv_head, net.bn2]
    return [*stages, [_POOL(), nn.Flatten(), net.classifier]]


def _googlenet(net: Any) -> list[list[nn.Module]]:
    layers = list(net.children())
    return [layers[:4], layers[4:7], layers[7:13], layers[13:16], [_POOL(), nn.Flatten(), net.fc]]


def _squeezenet(net: Any) -> list[list[nn.Module]]:
    """It never goes beyond stride 16, so its last two modules stand for the fourth stage."""
    layers = list(net.features)
    return [layers[:5], layers[5:8], layers[8:11], layers[11:], [*net.classifier[1:], nn.Flatten()]]


DESIGNS = {
    "resnet18": Design("ResNet18", "timm", "resnet18.a1_in1k", _resnet, (64, 128, 256)),
    "mobilenetv2": Design("MobileNetV2", "timm", "mobilenetv2_100.ra_in1k", _mobilenet, (144, 192, 576)),
    "googlenet": Design("GoogLeNet", "torchvision", "googlenet", _googlenet, (192, 480, 832), _HALVES),
    "squeezenet": Design("SqueezeNet", "torchvision", "squeezenet1_1", _squeezenet, (128, 256, 384)),
}


def stock_network(name: str, device: str = "cpu") -> nn.Module:
    """As its library builds it, with random weights."""
    import timm  # slow to import, and needed by no other method
    from torchvision import models

    design = DESIGNS[name]
    with torch.device(device):
        if name == "googlenet":
            return models.googlenet(aux_logits=False, init_weights=True)
        return (timm.create_model if design.library == "timm" else models.get_model)(design.model)


class Backbone(nn.Module):
    """Pictures (picture, 3 for each modality, side, side), from 0 to 1, to features.

    `whole` keeps the last stage and the classifier, for the study's 1,000 features.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, name: str, stock: nn.Module, *, modalities: int, whole: bool) -> None:
        super().__init__()
        design = DESIGNS[name]
        *stages, classifier = (nn.Sequential(*layers) for layers in design.cut(stock))
        self.stages = nn.ModuleList(stages if whole else stages[:3])
        self.classifier = classifier if whole else None
        self.width = 1000 if whole else 2 * sum(design.channels)
        for buffer, values in zip(("mean", "spread"), design.levels, strict=True):
            self.register_buffer(buffer, torch.tensor(values * modalities)[:, None, None])
        # Each modality starts from an equal share of the RGB weights, which keeps the activations' scale.
        first = next(layer for layer in self.modules() if isinstance(layer, nn.Conv2d))
        first.weight = nn.Parameter(first.weight.detach().repeat(1, modalities, 1, 1) / modalities)
        first.in_channels = 3 * modalities

    def forward(self, pictures: Tensor) -> Tensor:
        return self.pooled(self.maps(pictures))

    def maps(self, pictures: Tensor) -> list[Tensor]:
        """Those that features are pooled from: the last stage's, or those of the first three."""
        maps = [(pictures - self.mean) / self.spread]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        return maps[-1:] if self.classifier else maps[1:]

    def pooled(self, maps: list[Tensor]) -> Tensor:
        """A peak lets one small spot count, where a mean would drown it."""
        if self.classifier:
            return self.classifier(maps[0])
        means = [functional.adaptive_avg_pool2d(one, 1) for one in maps]
        # The adaptive kind also finds each peak's place, which keeps ONNX Runtime off its fast path.
        peaks = [functional.max_pool2d(one, [int(size) for size in one.shape[2:]]) for one in maps]
        return torch.cat([*means, *peaks], 1).flatten(1)

    def channel_slopes(self, maps: Sequence[Tensor], slope: Tensor) -> Sequence[Tensor]:
        """For each of the last `maps`, a score's slope summed over its places, from that at the features.

        A map is credited only with what is pooled from it, and not again through later stages.
        """
        if self.classifier:
            last = maps[0].detach().requires_grad_()
            return [torch.autograd.grad(self.classifier(last), last, slope)[0].sum((2, 3))]
        means, peaks = slope.chunk(2, 1)  # a channel that rises everywhere raises both alike
        widths = [one.shape[1] for one in maps]
        return (means + peaks)[:, -sum(widths) :].split(widths, 1)
