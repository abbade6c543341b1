"""Pretrained weights: from the operator's folder, or downloaded once from their publisher."""

import os
from pathlib import Path

import safetensors.torch
import torch
from platformdirs import user_data_path
from torch import Tensor, nn

from datasets.problems import InputError
from mlmodels.views.backbones import DESIGNS, stock_network

State = dict[str, Tensor]


def weights_folder() -> Path:
    """Only whoever runs the server can put files here."""
    home = os.environ.get("BRIXEL_HOME") or user_data_path("brixel", appauthor=False)
    return Path(os.environ.get("BRIXEL_WEIGHTS_DIR") or Path(home, "weights")).expanduser()


def starting_network(name: str, weights: str, seed: int) -> tuple[nn.Module, str]:
    """The stock network, and where its weights came from. `weights` is pretrained, random or a file name."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = stock_network(name)
    if weights == "random":
        return network, "random, as asked"
    names = [f"{name}.safetensors", f"{name}.pth"] if weights == "pretrained" else [weights]
    if found := next((path for file in names if (path := weights_folder() / file).is_file()), None):
        _load_file(network, name, found)
        return network, found.name
    if weights != "pretrained":
        raise InputError(
            "weights_unavailable",
            f"There is no {weights} in the server's weights folder. Ask its operator to put the file there "
            "(BRIXEL_WEIGHTS_DIR, or weights in BRIXEL_HOME).",
        )
    network.load_state_dict(_without_side_heads(_published(name)))
    return network, f"{DESIGNS[name].library}/{DESIGNS[name].model}"


def _load_file(network: nn.Module, name: str, path: Path) -> None:
    try:
        if path.suffix == ".safetensors":
            state = safetensors.torch.load_file(path)
        else:
            state = torch.load(path, map_location="cpu", weights_only=True)
        if name == "mobilenetv2" and "features.0.0.weight" in state:
            state = _from_torchvision(state, network)
        network.load_state_dict(_without_side_heads(state))
    except Exception as error:  # a wrong file fails in many ways, and the advice is always the same
        raise InputError(
            "bad_weights",
            f"{path.name} does not hold the weights of {DESIGNS[name].title}. It must be the state dict of "
            f"{DESIGNS[name].library}'s {DESIGNS[name].model}, with nothing else in it.",
        ) from error


def _from_torchvision(state: State, network: nn.Module) -> State:
    """torchvision's MobileNetV2 has timm's layers, in the same order, under other names."""
    from torchvision.models import mobilenet_v2

    names = dict(zip(mobilenet_v2().state_dict(), network.state_dict(), strict=True))
    return {names[key]: array for key, array in state.items()}


def _without_side_heads(state: State) -> State:
    return {key: array for key, array in state.items() if not key.startswith("aux")}


def _published(name: str) -> State:
    design = DESIGNS[name]
    try:
        if design.library == "timm":
            return safetensors.torch.load_file(_from_hub(f"timm/{design.model}"))
        from torchvision.models import get_model_weights

        published = get_model_weights(design.model)["IMAGENET1K_V1"]
        return dict(published.get_state_dict(progress=False, check_hash=True, weights_only=True))
    except Exception as error:  # each client has many errors of its own
        raise InputError(
            "weights_unavailable",
            f"The pretrained weights of {design.title} could not be downloaded ({type(error).__name__}), so "
            f"nothing was trained. Connect the server to the internet, or put {name}.safetensors or "
            f"{name}.pth in its weights folder (BRIXEL_WEIGHTS_DIR, or weights in BRIXEL_HOME).",
        ) from error


def _from_hub(repository: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, "model.safetensors")
    return cached if isinstance(cached, str) else hf_hub_download(repository, "model.safetensors")
