import csv

import numpy as np
import torch

from mlmodels.chemometrics.rows import Rows
from mlmodels.registry import method_named
from tests.real_data import REAL_DATA


def quiet(share, doing):
    assert 0 <= share <= 1


def fit(name, rows, progress=quiet, **options):
    method = method_named(name)
    return method.load().fit(
        rows.spectra.astype(np.float32),
        rows.targets,
        samples=rows.samples,
        class_count=rows.class_count,
        wavelengths_nm=rows.wavelengths_nm,
        options=method.parse_options(options),
        seed=rows.seed,
        progress=progress,
    )


def answers(predictor, spectra):
    return predictor(torch.from_numpy(spectra.astype(np.float32))).numpy()


def rmse(predictor, rows):
    return np.sqrt(np.mean((answers(predictor, rows.spectra) - rows.targets) ** 2))


def accuracy(predictor, rows):
    return np.mean(answers(predictor, rows.spectra).argmax(1) == rows.targets)


def ripeness(rows):
    """Three classes from the mixtures' target."""
    classes = np.searchsorted([10, 12], rows.targets)
    return Rows(rows.spectra, classes, rows.samples, 3, rows.wavelengths_nm, rows.seed)


def with_views(rows, count):
    """Each fruit seen several times, almost identically."""
    seen = rows[np.repeat(np.arange(len(rows)), count)]
    seen.spectra[:] += np.random.default_rng(0).normal(0, 1e-5, seen.spectra.shape)
    return seen


def real(name, target):
    with (REAL_DATA / "spectra" / name / "train.csv").open() as file:
        header, *lines = csv.reader(file)
    table, bands = np.array(lines), np.array([column[0].isdigit() for column in header])
    targets, wavelengths = table[:, header.index(target)], np.array(header)[bands]
    spectra = table[:, bands].astype(np.float32)
    return Rows(spectra, targets.astype(float), np.arange(len(table)), 0, wavelengths.astype(float), 0)
