"""What a model that learned from regions shows of itself.

Its findings gain `pictures`: rows of tiles under `class_maps`, `mnf_images`, `kernels`, `feature_maps` and
`segmentations`. They also gain `verdict`, and for `patch_cnn` the `histograms` of one scan's three colours.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from numpy.typing import NDArray

from datasets.preview import colour_bands
from datasets.problems import Check
from datasets.segmentation import thresholds
from mlmodels.cases import Progress
from mlmodels.device import device_of
from mlmodels.inputs import Inputs
from mlmodels.pixelwise.importance import effects_of_swapping
from mlmodels.pixelwise.pictures import Picture, Tile, class_colours, stretched, tile
from mlmodels.pixelwise.surface import Marked, Surface
from mlmodels.report import MeanSpectra, Report

if TYPE_CHECKING:
    from mlmodels.families.pixels import PixelsModel

_MAPS, _MNF_FRUIT, _COMPONENTS = 4, 2, 4
_HISTOGRAM_BINS = 64


def describe(model: "PixelsModel", report: Report, known: Inputs, tested: Inputs, progress: Progress) -> None:
    manifest, predictor = model.manifest, model.predictor
    spectra = np.concatenate([one.drawn.spectra for one in known.items])
    names = np.concatenate([one.drawn.names for one in known.items])
    report.spectra_before = _by_class(spectra, names)
    if predictor.front.snv:
        report.spectra_after = _by_class(predictor.front.snv(torch.from_numpy(spectra)).numpy(), names)
    report.set_importance(
        effects_of_swapping(predictor, [spectra[names == name] for name in np.unique(names)])
    )
    report.warnings += _caveats(model, report, set(names.tolist()))
    progress(0.5, "Drawing the maps")
    shown = _telling(tested or known, report)
    pictures = {"class_maps": [_class_map(model, one) for one in shown[:_MAPS]]}
    if "mnf" in report.findings:
        pictures["mnf_images"] = [_mnf_images(predictor, one) for one in shown[:_MNF_FRUIT]]
    if hasattr(predictor, "network"):
        pictures |= _first_layer(predictor, shown[0].surface())
        if load_scan := (tested or known).cases[0].observations[0].load_scan:
            colours = load_scan()[0].preview(256)
            pictures["segmentations"] = _segmentations(colours)
            bins = (colours.astype(int) * _HISTOGRAM_BINS // 256).reshape(-1, 3).T
            shares = [(np.bincount(one, minlength=_HISTOGRAM_BINS) / len(one)).tolist() for one in bins]
            report.findings["histograms"] = dict(zip(("red", "green", "blue"), shares, strict=True))
    report.findings |= {
        "pictures": pictures,
        "sound_class": manifest.sound_class,
        "verdict": manifest.verdict and manifest.verdict.model_dump(),
    }


def _caveats(model: "PixelsModel", report: Report, taught: set[str]) -> Iterator[Check]:
    manifest, held_out = model.manifest, [case for case in report.cases if case.side != "train"]
    if untaught := [name for name in manifest.classes if name not in taught]:
        yield Check(
            "classes_without_regions",
            f"No training fruit has a region of {', '.join(untaught)}, so it is never found. Mark some.",
        )
    if report.metrics.validation is None:
        yield Check(
            "no_validation",
            "Too few fruit are marked to set some aside, so there is no validation figure. Mark more fruit.",
        )
    if manifest.verdict is None:
        yield Check(
            "no_sound_class",
            "No class is known as sound, so a fruit's answer is just its widest class: go by the shares and "
            "the pixel figures. To judge damage, set sound_class.",
        )
    elif all(case.label != manifest.sound_class for case in held_out):
        yield Check(
            "false_alarms_not_measured",
            "No sound fruit was held out, so false alarms were not measured. A fruit counts as damaged above "
            f"a stated {manifest.verdict.area_threshold:.1%} of its area. Add sound fruit to learn that.",
        )


def _by_class(spectra: NDArray[np.float32], names: NDArray[np.str_]) -> MeanSpectra:
    groups = {name: spectra[names == name].mean(0).tolist() for name in np.unique(names).tolist()}
    return MeanSpectra(overall=spectra.mean(0).tolist(), groups=groups)


def _telling(inputs: Inputs, report: Report) -> list[Marked]:
    """A fruit of each label in turn, the most marked first, and the one that was missed by most."""
    errors = {case.key: case.error for case in report.cases if case.value != case.label}
    cases = [inputs.cases[owner] for owner in inputs.owners.tolist()]
    ranked = sorted(range(len(inputs.items)), key=lambda row: -len(set(inputs.items[row].drawn.names)))
    labels = [cases[row].label for row in ranked]
    ranked = [
        ranked[place] for place in sorted(range(len(labels)), key=lambda at: labels[:at].count(labels[at]))
    ]
    missed = max(ranked, key=lambda row: errors.get(cases[row].key, 0))
    return list(inputs.items[list(dict.fromkeys([*ranked[: _MAPS - 1], missed, *ranked]))])


def _class_map(model: "PixelsModel", fruit: Marked) -> list[Tile]:
    manifest, surface = model.manifest, fruit.surface()
    found, colours = model.class_map(surface), class_colours(manifest.classes, manifest.sound_class)
    bands = colour_bands(manifest.accepts.bands, manifest.accepts.grid)
    picture = stretched(surface.lay_out(surface.pixels[:, bands]).transpose(1, 2, 0), surface.mask)
    marked = np.full_like(picture, 255)
    marked[surface.mask] = 230
    for name, region in fruit.regions().items():
        marked[region] = colours[manifest.classes.index(name)] if name in manifest.classes else 0
    mapped = np.where(surface.mask[..., None], colours[found.classes], 255).astype(np.uint8)
    answer = manifest.classes[int(model.judge(found.shares).argmax())]
    return [tile(fruit.sample, picture), tile("marked", marked), tile(f"found: {answer}", mapped)]


def _mnf_images(predictor: Any, fruit: Marked) -> list[Tile]:
    surface, front = fruit.surface(), predictor.front
    blocks = torch.from_numpy(surface.pixels).split(4096)
    scores = torch.cat([front.components(block.to(device_of(front)))[:, :_COMPONENTS] for block in blocks])
    planes = surface.lay_out(scores.float().cpu().numpy())
    return [
        tile(
            f"MNF {number}",
            stretched(plane, surface.mask),
        )
        for number, plane in enumerate(planes, 1)
    ]


def _first_layer(predictor: Any, surface: Surface) -> dict[str, list[list[Tile]]]:
    first = predictor.network.first
    kernels = first[0].weight.cpu().numpy().transpose(0, 2, 3, 1)
    maps = first(predictor.square(surface)[0][None].to(device_of(predictor)))[0].cpu().numpy()
    shown = kernels[..., : 3 if kernels.shape[3] >= 3 else 1]
    across = 3 if len(maps) % 4 else 4
    return {
        name: _in_rows([tile(str(number), stretched(one)) for number, one in enumerate(each, 1)], across)
        for name, each in (("kernels", shown), ("feature_maps", maps))
    }


def _segmentations(colours: Picture) -> list[list[Tile]]:
    planes = colours.astype(np.float32)
    red, grey = planes[..., 0].copy(), planes.mean(2)
    masks = {
        "adaptive, on red": thresholds.adaptive(red),
        "Otsu": thresholds.otsu(grey),
        "iterative": thresholds.iterative(grey),
        "region growing": thresholds.region_growing(grey),
    }
    kept = [
        tile(name, np.where(mask[..., None], colours, 255).astype(np.uint8)) for name, mask in masks.items()
    ]
    channels = [
        tile(name, np.dstack([colours[..., at]] * 3)) for at, name in enumerate(("red", "green", "blue"))
    ]
    return [[tile("the scan", colours), *channels], kept]


def _in_rows(tiles: list[Tile], across: int) -> list[list[Tile]]:
    return [tiles[start : start + across] for start in range(0, len(tiles), across)]
