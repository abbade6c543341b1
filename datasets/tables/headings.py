"""The words that labs put above their columns."""

import re
import unicodedata
from dataclasses import dataclass

from datasets.tables.cells import fold, is_missing, number, number_text
from datasets.tables.options import UNIT_LENGTH, Kind, Role

_ID = r"(id|ids|code|no|nr|num|number|name|#)"
_FRUIT = r"(fruit|specimen|berry|apple|strawberry|mango|peach|pear|grape|kiwi|avocado|tomato|orange)"
# The earlier a pattern, the surer. The last is believed only of a column of distinct values.
_CODE_WORDS = (
    rf"samples?{_ID}?|idsample|(样品|样本|樣品|樣本)(编号|編號|号|名称|名|id)?|muestra|amostra|[eé]chantillon",
    rf"{_FRUIT}{_ID}|果实编号|果号",
    r"id|code|编号|編號|identifier",
    rf"{_FRUIT}|name|no|nr|number|#|序号|probe|file(name)?|spectrum",
)
WEAKEST_CODE = len(_CODE_WORDS) - 1
_ROLE_WORDS: dict[Role, str] = {
    "view": r"view|side|视角|面",
    "timepoint": r"timepoint|时间点",
    "judge": r"judge|rater|assessor|grader|panell?ist|评委|评价员",
    "ignore": r"rep|replicate|repeat|重复",
}
_SUMMARY_ROW = re.compile(
    r"(grand)?total|sum|mean|average|avg|median|sd|std|stdev|min|max|合计|总计|平均值?|均值"
)
_UNIT = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]\s*(\d*)")
_MARK = re.compile(r"(.+?)\s*\[(class|number|ignore|factor ([\d.e+-]+)( applied)?)\]", re.I)
_JUDGE = re.compile(
    r"(.*?)[\s_(:-]*((?:(?<![a-z])(?:judge|rater|assessor|expert|grader|panell?ist)|评委|专家|评价员)"
    r"(?:[\s_-]*\d+|[\s_-]+[^\W_]+))[\s_):-]*(.*)",
    re.I,
)
_REPLICATE = re.compile(
    r"(.*?)[\s_.#-]*(?:(?<![a-z])(?:rep(?:licate)?|reading|r)[\s_.#-]*)?(?<!\d)(\d\d?)", re.I
)
_NOT_REPLICATED = re.compile(r"(?<![a-z])(day|week|month|hour|time|stage|side|view|pc|[dtwh])$|^$", re.I)
_MEAN = r"mean|average|avg|平均值?|均值"
_SPREAD = r"sd|std|stdev|se|cv|标准差"
_WAVE_WORD = re.compile(r"wave|lambda|λ|波长|波数|^\W*(nm|wl|[uµμ]m|cm-1|bands?)\W*$", re.I)


@dataclass(frozen=True)
class Heading:
    """`Brix (%) [factor 2]`. A mark in square brackets settles what the column is."""

    name: str
    unit: str = ""
    kind: Kind | None = None
    factor: float | None = None
    factor_applied: bool = False
    ignored: bool = False

    @classmethod
    def read(cls, text: str) -> "Heading":
        mark = _MARK.fullmatch(text)
        word = mark[2].lower() if mark else ""
        name, unit = mark[1] if mark else text, ""
        found = _UNIT.fullmatch(name.translate(str.maketrans("（）【】％", "()[]%")))
        if found and found[1] and len(found[2]) <= UNIT_LENGTH and word != "class":
            is_count = found[2].strip().isdecimal()
            name = f"{found[1]} {found[2] if is_count else found[3]}".strip()
            unit = "" if is_count else found[2].strip()
        factor = number(mark[3]) if mark and mark[3] else None
        kind: Kind | None = "class" if word == "class" else "number" if word == "number" or factor else None
        factor = factor if factor and factor > 0 else None
        return cls(name, unit, kind, factor, word.endswith("applied"), word == "ignore")

    def written(self, classes: tuple[str, ...] = ()) -> str:
        """Text that reads back as this heading, with a mark only where the name or classes would mislead."""
        text = (
            f"{self.name} ({self.unit})"
            if self.unit or (self.kind == "number" and ")" in self.name)
            else self.name
        )
        if self.factor not in (None, 1):
            return f"{text} [factor {number_text(self.factor or 1)}{' applied' * self.factor_applied}]"
        misleads = (
            re.search(rf"[\d(\[]|{_MEAN}|\b({_SPREAD})\b", self.name, re.I)
            or code_rank(self.name) is not None
            or role_of(self.name)
            or judge_in(self.name)
            or any(re.match(r"[-+.]?\d", name) or is_missing(name, among_numbers=True) for name in classes)
        )
        return f"{text} [{self.kind}]" if misleads else text


def _word(text: str) -> str:
    return re.sub(r"[.-]", "", fold(text))


def code_rank(heading: str) -> int | None:
    word = _word(heading.split("/")[0])
    return next((rank for rank, words in enumerate(_CODE_WORDS) if re.fullmatch(words, word)), None)


def role_of(heading: str) -> Role | None:
    return next((role for role, words in _ROLE_WORDS.items() if re.fullmatch(words, _word(heading))), None)


def is_summary_row(code: str) -> bool:
    return not code[-1:].isdigit() and bool(_SUMMARY_ROW.fullmatch(fold(code).rstrip(":")))


def names_wavelengths(heading: str) -> bool:
    return bool(_WAVE_WORD.search(heading))


def judge_in(heading: str) -> tuple[str, str] | None:
    """The attribute, which may be blank, and the judge of `Bruise (judge 2)`."""
    found = _JUDGE.fullmatch(heading)
    return (f"{found[1]} {found[3]}".strip(), found[2]) if found else None


def replicate_in(name: str) -> tuple[str, int] | None:
    """The attribute and the count of `Brix 2`. `Weight day 2` is another measurement, not another reading."""
    found = _REPLICATE.fullmatch(unicodedata.normalize("NFKC", name))
    return (found[1], int(found[2])) if found and not _NOT_REPLICATED.search(found[1]) else None


def summary_in(name: str) -> tuple[str, Role] | None:
    """The attribute, which may be blank, of `Mean Brix` or `Brix SD`, and what to do with such a column."""
    roles: dict[Role, str] = {"mean": _MEAN, "ignore": _SPREAD}
    for role, words in roles.items():
        rest, count = re.subn(rf"(?<![a-z])({words})(?![a-z])", "", name, count=1, flags=re.I)
        if count:
            return rest.strip(" _.-"), role
    return None
