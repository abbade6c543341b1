"""Which headings are bands, and at what wavelengths."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from datasets.problems import InputError
from datasets.tables.cells import fold, number
from datasets.tables.options import TableOptions

UNKNOWN_BAND = "unknown band"  # how exports head bands that have no wavelength

_BAND = re.compile(
    r"([^\W\d]{0,14}(?: band| at)?)[\s._=]*(\d[\d.,]*(?:e[-+]?\d+)?)[\s_]*(\D*|\(?cm\^?-1\)?)", re.I
)
_COUNTING_PREFIXES = ("", "x", "wl", "b", "band", "v", "ch", "channel", "波段", fold(UNKNOWN_BAND))
_UNITS = {
    "nm": r"\bnm\b|nanomet",
    "um": r"\b[uµμ]m\b|micro(met|n)",
    "cm-1": r"\bcm?\^?[-⁻][1¹]|1/cm|wavenumber|波数",
}
_FEWEST = 3
_FEWEST_UNFAMILIAR = 20  # `Brix 1` to `Brix 5` are readings


@dataclass(frozen=True, eq=False)
class Bands:
    columns: list[int]
    values: NDArray[np.float64]  # as written
    unit: str | None
    prefix: str

    @property
    def are_counted(self) -> bool:
        whole = (self.values == self.values.round()).all()
        in_a_row = (np.diff(self.values) == 1).all()
        counting_word = self.prefix in _COUNTING_PREFIXES[3:]
        return bool(whole and (self.values.min() < 150 or (in_a_row and counting_word and not self.unit)))

    def is_strayed(self, at: int, heading: str) -> bool:
        """Whether a column that is written unlike the bands stands among them, or carries their run on."""
        if self.columns[0] < at < self.columns[-1]:
            return bool(heading)
        found = re.search(r"\d+([.,]\d+)?", heading)
        if not found or self.are_counted or at not in (self.columns[0] - 1, self.columns[-1] + 1):
            return False
        edge, inner = self.values[:2] if at < self.columns[0] else self.values[:-3:-1]
        return bool(abs((number(found[0]) or 0) - (2 * edge - inner)) < abs(edge - inner) / 2)


def unit_in(text: str) -> str | None:
    return next((unit for unit, words in _UNITS.items() if re.search(words, text, re.I)), None)


def find_bands(cells: Sequence[str]) -> Bands | None:
    """The longest run of headings that are written alike and look like wavelengths or band numbers."""
    groups: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    others = []
    for index, cell in enumerate(cells):
        found = _BAND.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-"))
        value = number(found[2]) if found else None
        if found and value is not None and (not found[3] or unit_in(found[3])):
            groups[fold(found[1]).strip("_"), unit_in(found[3]) or ""][index] = value
        else:
            others.append(cell)
    if not groups:
        return None
    (prefix, unit), members = max(groups.items(), key=lambda group: len(group[1]))
    values = np.array(list(members.values()))
    steps = np.diff(values)
    if len(values) < (2 if unit else _FEWEST):
        return None
    corner = others[0] if others and re.search("wave|波", others[0], re.I) else ""
    bands = Bands(list(members), values, unit or unit_in(corner), prefix)
    one_way = max((steps > 0).mean(), (steps < 0).mean())
    if bands.are_counted:
        familiar = prefix in _COUNTING_PREFIXES or len(values) >= _FEWEST_UNFAMILIAR
        counts = np.diff(np.sort(values)) if prefix else np.abs(steps)
        return bands if familiar and np.median(counts) == 1 and counts.min() > 0 else None
    if values.min() >= 150:  # detectors may overlap, and some programs sort headings as text
        gaps = np.diff(np.sort(values))
        is_grid = len(values) > 9 and (one_way > 0.8 or gaps.max() < 2 * gaps.min())
        return bands if one_way >= 0.9 or prefix or unit or is_grid else None
    regular = one_way == 1 and np.abs(steps).max() < 20 * np.abs(steps).min()
    return bands if bands.unit or (regular and values.min() >= 0.18 and values.max() <= 25) else None


def wavelengths_of(
    bands: Bands, name: str, options: TableOptions
) -> tuple[NDArray[np.float64] | None, list[str]]:
    """In nanometres, in the file's order, with notes on what was assumed."""
    values, given = bands.values, options.wavelengths_nm
    if bands.are_counted:
        if not isinstance(given, list):
            return None, [f"The bands of {name} are numbered, and have no wavelengths."]
        if len(given) == 2 and len(values) > 2:
            given = np.linspace(given[0], given[1], len(values)).round(6).tolist()
        if len(given) != len(values):
            raise InputError(
                "bad_wavelengths", f"{name} has {len(values)} bands, but `wavelengths_nm` lists {len(given)}."
            )
        return np.array(given)[np.argsort(np.argsort(values))], []
    notes = [f"{name} has wavelengths of its own, which were used."] if isinstance(given, list) else []
    unit = options.wavelength_unit or bands.unit
    if unit is None and values.max() > 3000:
        steps = np.abs(np.diff(values))
        if np.ptp(steps) <= max(0.05 * steps.mean(), 1):  # as an interferometer spaces its wavenumbers
            raise InputError(
                "wavelength_unit_needed",
                f"The bands of {name} run from {values.min():g} to {values.max():g} with no unit, and may be "
                "wavenumbers. Give `wavelength_unit`: cm-1 or nm.",
            )
        notes.append(
            "The bands state no unit and were read as nanometres; `wavelength_unit` can change that."
        )
    if unit == "cm-1" and values.min() > 0:
        return 1e7 / values, [*notes, "Wavenumbers were converted to nanometres."]
    if unit == "um" or (unit is None and values.max() <= 25):
        return np.round(values * 1000, 6), [*notes, "Micrometres were converted to nanometres."]
    if unit is None and values[0] > values[-1] and not notes:
        notes.append(
            "The bands fall, state no unit, and were read as nanometres. If they are wavenumbers, give "
            "`wavelength_unit`."
        )
    if values.min() < 100:
        raise InputError(
            "bad_wavelengths",
            f"The bands of {name} start at {values.min():g} {unit}, which no instrument sees. Correct the "
            "headings, or give `wavelength_unit`.",
        )
    return values, notes
