"""The words that labs put above their columns."""

import re
import unicodedata
from dataclasses import dataclass

from datasets.tables.cells import fold, is_missing, number, number_text
from datasets.tables.options import UNIT_LENGTH, Kind, Role

_ID = r"(id|ids|code|no|n°|nr|num|number|nummer|name|#|编号|編號|号|名称|名|番号|번호)"
_SAMPLE = (
    r"(samples?|muestra|amostra|[eé]chantillon|campione|próbka|образец|проба|numune|样品|样本|樣品|樣本|试样"
    r"|サンプル|試料|시료)"
)
_ID_OF = r"(id|no|n°|num[eé]ro|nummer|c[oó]digo|code|codice|номер)(de(la)?|da|d')?"
_FRUIT = (
    r"(fruit|specimen|berry|apple|strawberry|mango|peach|pear|grape|kiwi|avocado|tomato|orange"
    r"|frucht|frut[oa]|果实|草莓|苹果|水果)"
)
# The earlier a pattern, the surer. The last is believed only of a column of distinct values.
_CODE_WORDS = (
    rf"{_SAMPLE}{_ID}?|{_ID_OF}{_SAMPLE}|proben?{_ID}|номер(образца|пробы)",
    rf"{_FRUIT}{_ID}|{_ID_OF}{_FRUIT}|果号",
    r"id|code|编号|編號|identifier|barcode|c[oó]digo|codice",
    rf"{_FRUIT}|(sample|fruit)(label|tag)|name|no|nr|number|#|序号|probe|file(name)?|spectrum",
)
WEAKEST_CODE = len(_CODE_WORDS) - 1
_ROLE_WORDS: dict[Role, str] = {
    "view": r"view|side|视角|面",
    "timepoint": r"timepoint|zeitpunkt|时间点",
    "judge": rf"(judge|rater|assessor|grader|evaluator|panell?ist|prüfer|juge|juez|评委|评价员){_ID}?",
    "ignore": rf"(rep|replicate|repeat|repetition|wiederholung|重复){_ID}?",
}
_MEAN = r"mean|average|avg|mittel(?:wert)?|moyenne|promedio|m[eé]dia|среднее|平均值?|均值"
_SPREAD = r"sd|std|stdev|se|cv|标准差"
_SUMMARY_ROW = re.compile(
    rf"(grand|sub|overall)?(total|{_MEAN})|sum(me)?|gesamt|median|sd|std|std?dev|[eé]carttype|cv%|count|"
    r"standard(deviation|error|abweichung)|min(imum)?|max(imum)?|variance|合计|总计|小计|标准差|最[大小]值"
)
MEASURED = re.compile(r"°? ?(brix|ssc|tss|dry[ _]?matter|weight|糖度|可溶性固形物)( ?%)?", re.I)
_TRAIT = re.compile(
    r"sugars?|acidity|ph|firmness|mass|diameter|moisture|bruised?|damaged?|defect|grade|class|ripeness"
    r"|maturity|variety|cultivar|batch|硬度|酸度|重量|品种|等级"
)
_UNIT = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]\s*(\d*)")
_MARK = re.compile(r"(.+?)\s*\[(class|number|ignore|factor ([\d.e+-]+)( applied)?)\]", re.I)
_NOT_A_NAME = r"id|no|name|comments?|notes?|remarks?|grade|score|rating|verdict|class|label|count|agreement"
_JUDGE = re.compile(
    r"(.*?)[\s_(:-]*((?:(?<![a-z])(?:judge|rater|assessor|expert|grader|panell?ist)|评委|专家|评价员)"
    rf"(?:[\s_-]*\d+|(?-i:[A-F])\b|[\s_-]+(?!(?:{_NOT_A_NAME})\b)[^\W_]+))[\s_):-]*(.*)",
    re.I,
)
_REPLICATE = re.compile(
    r"(.*?)[\s_.#-]*(?:(?<![a-z])(?:rep(?:licate)?|reading|r)[\s_.#-]*)?(?<!\d)(\d\d?)", re.I
)
_NOT_REPLICATED = re.compile(r"(?<![a-z])(day|week|month|hour|time|stage|side|view|pc|[dtwh])$|^$", re.I)
_COUNT_FIRST = re.compile(
    r"(?:rep(?:licate)?|reading)[ _.]*(\d\d?)[ _:-]+(.+)|第?(\d\d?)(?:st|nd|rd|th|次) ?(.+)", re.I
)
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5"}
_WAVE_WORD = re.compile(
    r"wave|wellen|d.onde|de onda|lambda|λ|波长|波長|波数|^\W*(nm|wl|[uµμ]m|cm-1|bands?)\W*$", re.I
)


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
            is_count = re.fullmatch(r"(rep(licate)?|reading)?[ .#]*\d+", found[2].strip(), re.I)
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
            re.search(rf"[\d(\[]|[ _.-]a$|{_MEAN}|\b({_SPREAD})\b", self.name, re.I)
            or code_rank(self.name) is not None
            or role_of(self.name)
            or judge_in(self.name)
            or replicate_in(self.name)
            or any(re.match(r"[-+.]?\d", name) or is_missing(name, among_numbers=True) for name in classes)
        )
        return f"{text} [{self.kind}]" if misleads else text


def _word(text: str) -> str:
    return re.sub(r"[-.:*()]", "", fold(text.replace("º", "°")))


def code_rank(heading: str) -> int | None:
    word = _word(heading.split("/")[0])
    return next((rank for rank, words in enumerate(_CODE_WORDS) if re.fullmatch(words, word)), None)


def role_of(heading: str) -> Role | None:
    word = _word(re.sub(r"(?<=.)[(\[]\w+[)\]]$", "", heading) if not _MARK.fullmatch(heading) else "")
    return next((role for role, words in _ROLE_WORDS.items() if re.fullmatch(words, word)), None)


def names_fruit(heading: str) -> bool:
    return bool(re.fullmatch(f"{_FRUIT}{_ID}?", _word(heading)))


def is_trait(name: str) -> bool:
    """Whether this is something that labs commonly record of a fruit."""
    return bool(MEASURED.fullmatch(name) or _TRAIT.fullmatch(_word(name)))


def is_summary_row(code: str) -> bool:
    return not code[-1:].isdigit() and bool(_SUMMARY_ROW.fullmatch(_word(code)))


def names_wavelengths(heading: str) -> bool:
    return bool(_WAVE_WORD.search(heading))


def judge_in(heading: str) -> tuple[str, str] | None:
    """The attribute, which may be blank, and the judge of `Bruise (judge 2)`."""
    found = _JUDGE.fullmatch(heading)
    return (f"{found[1]} {found[3]}".strip(), found[2]) if found else None


def replicate_in(name: str) -> tuple[str, int] | None:
    """The attribute and the count of `Brix 2`. `Weight day 2` is another measurement, not another reading."""
    name = unicodedata.normalize("NFKC", name)
    if first := _COUNT_FIRST.fullmatch(name):
        name = f"{first[2] or first[4]} {first[1] or first[3]}"
    name = re.sub(r"(?<= )(I{1,3}|I?V)$", lambda numeral: _ROMAN[numeral[0]], name)
    name = re.sub(r"^(?=reading[ _]?\d)", "Reading ", name, flags=re.I)
    found = _REPLICATE.fullmatch(name)
    return (found[1], int(found[2])) if found and not _NOT_REPLICATED.search(found[1]) else None


def summary_in(name: str) -> tuple[str, Role] | None:
    """The attribute, which may be blank, of `Mean Brix` or `Brix SD`, and what to do with such a column."""
    roles: dict[Role, str] = {"mean": _MEAN, "ignore": _SPREAD}
    for role, words in roles.items():
        rest, count = re.subn(rf"(?<![a-z])({words})(?![a-z])", "", name, count=1, flags=re.I)
        if count:
            return rest.strip(" _.-"), role
    return None
