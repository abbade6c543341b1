"""Which class means an undamaged fruit, going by its name. Light."""

import re
from collections.abc import Sequence

_DEFECT = r"(defect|damage|bruis|infect|infest|disease|decay|rotten|mou?ld|frost|injur)"
_SOUND = (
    r"(healthy|sound|good|normal|intact|fresh|ok|none|control|健康|正常|完好)([ _-](quality|fruit))?"
    rf"|(no|non|not|un)[ _-]?{_DEFECT}\w*"
)
_YES, _NO = r"yes|y|true|1|是|有", r"no|n|false|0|negative|absent|否|无"


def sound_class(target: str, classes: Sequence[str], chosen: str | None) -> str | None:
    """`healthy` and its like, or the harmless answer to a question such as `bruised`. None where unsure."""
    if chosen:
        return chosen if chosen in classes else None
    pattern = _SOUND
    if re.fullmatch(rf"(is[ _-])?({_SOUND})\??", target, re.IGNORECASE):
        pattern += f"|{_YES}"
    elif re.search(_DEFECT, target, re.IGNORECASE) and "free" not in target.lower():
        pattern += f"|{_NO}"
    named = [name for name in classes if re.fullmatch(pattern, name.strip(), re.IGNORECASE)]
    return named[0] if len(named) == 1 else None
