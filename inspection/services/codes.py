"""Which sample a code means. Scans, sheets and typed labels share the rule, so any may come first."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q
from django.db.models.functions import Lower

from inspection.models import Dataset, Sample


def respelled(codes: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """`a7` is the known `A7`, unless either side writes it in two ways."""
    spellings: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for code in codes:
        spellings[code.lower()][0].add(code)
    for code in known:
        if pair := spellings.get(code.lower()):
            pair[1].add(code)
    return {
        min(own): min(theirs)
        for own, theirs in spellings.values()
        if len(own) == len(theirs) == 1 and own != theirs
    }


def samples_coded(dataset: Dataset, codes: Collection[str]) -> dict[str, Sample]:
    """The samples that these codes mean, by the codes as given. Unknown ones are left out."""
    found = {sample.code: sample for sample in dataset.samples.filter(code__in=codes)}
    if unknown := [code for code in codes if code not in found]:
        # SQLite lowers only ASCII, so other letters are compared here.
        wanted = Q(lowered__in=[code.lower() for code in unknown])
        wanted |= Q() if all(map(str.isascii, unknown)) else Q(code__regex=r"[^ -~]")
        alike = {one.code: one for one in dataset.samples.alias(lowered=Lower("code")).filter(wanted)}
        found |= {code: alike[known] for code, known in respelled(codes, alike).items()}
    return found
