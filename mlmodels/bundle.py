"""A model as one zip. Brixel reads only its manifest and its plain arrays, so nothing in it is ever run."""

import zipfile
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING

import safetensors.torch
import torch
from torch import nn

from datasets.problems import Check
from mlmodels.bundle_zip import MANIFEST, WEIGHTS, read_manifest, read_member
from mlmodels.cases import Case
from mlmodels.chemometrics import predictor as spectral_predictor
from mlmodels.domain import Domain
from mlmodels.manifest import Manifest
from mlmodels.registry import method_named

if TYPE_CHECKING:
    from mlmodels.model import Model


def write(path: Path, model: "Model", cases: Sequence[Case]) -> list[Check]:
    """The ONNX file is checked on some of `cases`. If it fails, it is left out, and the warning says so."""
    from mlmodels.portable.contents import contents_of  # predicting should not wait for ONNX's imports

    files, warnings = contents_of(model, cases)
    parts = {
        MANIFEST: model.manifest.model_dump_json(indent=1).encode(),
        WEIGHTS: weights(model.predictor, model.domain),
        **files,
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            entry = zipfile.ZipInfo(name)  # undated, so that the same model is the same file
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content)
    return warnings


def weights(predictor: nn.Module, domain: Domain) -> bytes:
    arrays = predictor.state_dict(prefix="predictor.")
    arrays |= {f"domain.{name}": torch.from_numpy(array) for name, array in asdict(domain).items()}
    # Branches may share a layer, and safetensors wants each array to have memory of its own.
    return safetensors.torch.save({name: array.cpu().contiguous().clone() for name, array in arrays.items()})


def read(path: Path) -> tuple[Manifest, nn.Module, Domain]:
    manifest, arrays = read_manifest(path), safetensors.torch.load(read_member(path, WEIGHTS))
    if any(array.isnan().any() for array in arrays.values()):
        raise ValueError("some of its weights are not numbers")
    domain = Domain(*(arrays.pop(f"domain.{field.name}").numpy() for field in fields(Domain)))
    method = method_named(manifest.method)
    options = method.parse_options(manifest.options)
    # All methods on spectra share one predictor, and their own modules import a second of fitting code.
    builder = spectral_predictor if method.takes_with(options) == "spectra" else method.load(options)
    predictor = builder.build(manifest.architecture)
    state = {name.removeprefix("predictor."): array for name, array in arrays.items()}
    predictor.load_state_dict(state, assign=True)
    return manifest, predictor, domain
