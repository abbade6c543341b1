"""Which code each fruit of a scan gets, from what the upload and its name say."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from datasets.modality import Modality, modality_spelled
from datasets.name_pattern import read_name
from datasets.problems import Check, InputError
from datasets.tables.options import NARROWING_LENGTH
from inspection.models import Dataset, Scan
from inspection.models.sample import CODE_LENGTH

AUTO = "auto"
PLACES = ("view", "timepoint")


@dataclass(frozen=True)
class Naming:
    samples: list[str] = field(default_factory=list)  # in reading order, a blank for an empty cup; or [AUTO]
    view: str = ""
    timepoint: str = ""
    attributes: dict[str, object] = field(default_factory=dict)
    modality: Modality | None = None

    def __post_init__(self) -> None:
        if max(len(self.view), len(self.timepoint)) > NARROWING_LENGTH:
            raise InputError("bad_name", f"A view or a timepoint has at most {NARROWING_LENGTH} characters.")

    def updated(self, later: "Naming") -> "Naming":
        return Naming(
            later.samples or self.samples,
            later.view or self.view,
            later.timepoint or self.timepoint,
            self.attributes | later.attributes,
            later.modality or self.modality,
        )

    def with_name(self, dataset: Dataset, name: str) -> "Naming":
        """Fills what was not said from the dataset's name pattern."""
        pattern = dataset.scan_settings.get("name_pattern")
        fields: dict[str, str] = (pattern and read_name(pattern, name)) or {}
        modality = modality_spelled(fields.pop("modality", ""))
        samples = [clean_code(fields.pop("sample"))] if "sample" in fields else []
        view, timepoint = fields.pop("view", ""), fields.pop("timepoint", "")
        return Naming(samples, view, timepoint, dict(fields), modality).updated(self)


def naming_of(scan: Scan) -> Naming:
    return Naming(**scan.naming)


def clean_code(code: str) -> str:
    code = " ".join(code.split())
    if len(code) > CODE_LENGTH or not code.isprintable():
        raise InputError("bad_code", f"A sample's code has at most {CODE_LENGTH} printable characters.")
    return code


def read_codes(typed: Sequence[str]) -> list[str]:
    """Codes as typed with commas or semicolons, or pasted from a spreadsheet's cells."""
    codes = [
        clean_code(code)
        for text in typed
        for code in re.split(r"[,;，；、]\s*?\n|[,;，；、\t\n]", text.strip("\r\n"))
    ]
    if [code.lower() for code in codes] == [AUTO]:
        return [AUTO]
    require_distinct(codes)
    return codes if any(codes) else []


def require_distinct(codes: Sequence[str]) -> None:
    counts = Counter(code.casefold() for code in codes if code)
    if twice := [code for code in codes if counts[code.casefold()] > 1]:
        raise InputError(
            "duplicate_code", f"{twice[0]} is given to two fruit of one scan. Give each its own code."
        )


@dataclass(frozen=True)
class Codes:
    by_position: Mapping[int, str] = field(default_factory=dict)
    guessed: bool = False
    problem: Check | None = None


def codes_for(name: str, samples: Sequence[str], positions: Sequence[int], *, has_grid: bool) -> Codes:
    stem = " ".join(name.rpartition("/")[2].split())[: CODE_LENGTH - 6]
    if list(samples) == [AUTO]:
        return Codes({position: f"{stem}-{position}" for position in positions}, guessed=True)
    if not samples:
        return Codes({positions[0]: stem}, guessed=True) if len(positions) == 1 else Codes()
    given = {cup: code for cup, code in enumerate(samples, 1) if code}
    named = Codes(dict(zip(positions, given.values(), strict=False)))
    if len(given) != len(positions):
        found = (
            f"{len(positions)} fruit found, but {len(given)} {'code' if len(given) == 1 else 'codes'} given"
        )
    elif has_grid and len(given) < len(samples) and list(given) != list(positions):
        found = (
            f"The fruit lie in cups {_listed(positions)}, but the codes are for cups {_listed(list(given))}"
        )
    else:
        return named
    detail = f"{found}, so no code was applied. Discard or draw a fruit, or give the codes again."
    return replace(named, by_position={}, problem=Check("sample_count_mismatch", detail))


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))
