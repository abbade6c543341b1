"""A model as one zip: a manifest, plain arrays and a model card. Nothing in it is ever run."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from pydantic import ValidationError
from torch import nn

from datasets.limits import GIB, MIB
from datasets.problems import InputError
from mlmodels.domain import Domain
from mlmodels.manifest import FORMAT_VERSION, Manifest
from mlmodels.model_card import model_card
from mlmodels.registry import method_named

MANIFEST, WEIGHTS, CARD = "manifest.json", "weights.safetensors", "README.md"
_MOST_BYTES = {MANIFEST: 8 * MIB, WEIGHTS: 2 * GIB}
_MOST_EXPANSION = 200  # of the whole file; weights hardly compress, so more than this is a zip bomb


def write(path: Path, manifest: Manifest, predictor: nn.Module, domain: Domain) -> None:
    parts = {
        MANIFEST: manifest.model_dump_json(indent=1).encode(),
        WEIGHTS: weights(predictor, domain),
        CARD: model_card(manifest).encode(),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            entry = zipfile.ZipInfo(name)  # undated, so that the same model is the same file
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content)


def weights(predictor: nn.Module, domain: Domain) -> bytes:
    arrays = predictor.state_dict(prefix="predictor.")
    arrays |= {f"domain.{name}": torch.from_numpy(array) for name, array in asdict(domain).items()}
    # Branches may share a layer, and safetensors wants each array to have memory of its own.
    return safetensors.torch.save({name: array.cpu().contiguous().clone() for name, array in arrays.items()})


def read(path: Path) -> tuple[Manifest, nn.Module, Domain]:
    with zipfile.ZipFile(path) as archive:
        room = _MOST_EXPANSION * path.stat().st_size
        manifest = _manifest(json.loads(_member(archive, MANIFEST, room)))
        arrays = safetensors.torch.load(_member(archive, WEIGHTS, room))
    if any(array.isnan().any() for array in arrays.values()):
        raise ValueError("some of its weights are not numbers")
    domain = Domain(*(arrays.pop(f"domain.{field.name}").numpy() for field in fields(Domain)))
    predictor = method_named(manifest.method).load().build(manifest.architecture)
    state = {name.removeprefix("predictor."): array for name, array in arrays.items()}
    predictor.load_state_dict(state, assign=True)
    return manifest, predictor, domain


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """A damaged file can fail in any of four libraries, in any way, and the advice is always the same."""
    if not path.is_file():
        raise InputError("file_not_found", f"There is no bundle at {path}.")
    try:
        yield
    except (MemoryError, PermissionError, torch.OutOfMemoryError):
        raise
    except Exception as error:
        if isinstance(error, InputError) and error.code in ("newer_bundle", "unknown_method"):
            raise
        raise InputError(
            "bad_bundle", f"{path.name} is not a sound Brixel bundle ({_cause(error)}). Download it again."
        ) from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{'.'.join(map(str, fault['loc'])) or 'its manifest'}: {fault['msg']}"[:200]
    return " ".join(str(error).split()).strip('"')[:200]


def _member(archive: zipfile.ZipFile, name: str, room: int) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > min(_MOST_BYTES[name], room):
        raise ValueError(f"{name} is too large")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is packed in an unusual way")
    with archive.open(entry) as member:
        return member.read(entry.file_size)  # the stated size bounds what is unpacked, even if it is a lie


def _manifest(given: Any) -> Manifest:
    if given["format_version"] > FORMAT_VERSION:
        raise InputError(
            "newer_bundle", f"This bundle has format {given['format_version']}. Update Brixel to read it."
        )
    return Manifest.model_validate(given)
