"""Taking in a bundle from another server. Here only its manifest is read; a worker loads the weights."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction

from datasets.problems import InputError
from datasets.scan_settings import ScanSettings
from datasets.tables.options import UNIT_LENGTH
from inspection import store
from inspection.errors import Conflict
from inspection.models import Attribute, Dataset, Model
from inspection.services import jobs
from inspection.services.attributes import attribute_named, create_attribute
from inspection.services.datasets import lock
from inspection.services.training import add_version, name_for
from mlmodels.bundle_zip import read_manifest, refusing_damage, require_whole_weights
from mlmodels.cases import Target
from mlmodels.manifest import Manifest


def upload_model(
    *, dataset: Dataset, files: Sequence[store.HashedFile], user: User, name: str = "", target: str = ""
) -> Model:
    """The name's next version. By default it keeps its name, and predicts the attribute of the same name."""
    if len(files) != 1:
        raise InputError("no_file", "Send one bundle as `file`: the zip that a model's download gave.")
    [file] = files
    manifest = _checked_manifest(file)
    with transaction.atomic():
        lock(dataset)
        attribute = _attribute_for(dataset, manifest.target, target)
        # Its fruit stayed behind, so its training set has no cases.
        training_set = dataset.training_sets.create(
            attribute=attribute, target=asdict(manifest.target), scan_settings=manifest.scan_settings
        )
        return add_version(
            name=name_for(name or _own_name(manifest), attribute),
            training_set=training_set,
            method=manifest.method,
            options=manifest.options,
            job=jobs.enqueue(kind="upload_model", dataset=dataset, user=user, file_name=file.name),
            upload=store.keep(file),
        )


def _checked_manifest(file: store.HashedFile) -> Manifest:
    with refusing_damage(file.path, file.name):
        manifest = read_manifest(file.path)
        ScanSettings.model_validate(manifest.scan_settings)
        text = json.dumps(manifest.model_dump(), allow_nan=False, ensure_ascii=False).encode()
        if rb"\u0000" in text:
            raise ValueError("its manifest holds a null character")
        require_whole_weights(file.path)
    return manifest


def _attribute_for(dataset: Dataset, target: Target, chosen: str) -> Attribute:
    name = chosen or target.name
    attribute = attribute_named(dataset, name) or create_attribute(
        dataset=dataset, name=name, kind=target.kind, unit=target.unit[:UNIT_LENGTH]
    )
    if attribute.kind != target.kind and attribute.kind_confirmed:
        raise Conflict(
            "target_kind_differs",
            f"The model predicts a {target.kind}, but {attribute} is a {attribute.kind} in {dataset}. "
            "Give another attribute as its target.",
        )
    return attribute


def _own_name(manifest: Manifest) -> str:
    words = re.sub(r"[^\w.-]+", "-", manifest.name.partition("@")[0])
    return words.strip(".-")[:64] or manifest.method
