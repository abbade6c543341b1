"""Which encoding a text table is in."""

import re
from collections.abc import Callable, Iterable

import chardet

from datasets.files import NamedFile
from datasets.problems import InputError

Words = Callable[[], Iterable[str]]  # asked for only where an encoding must be guessed

# With more to choose from, the few accents of a short Western sheet pass for Big5 or Arabic.
_GUESSED = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp1251", "cp932", "euc_kr"),
]
_RECOGNISED = [
    *("utf-8", "gb18030", "cp950", "cp932", "cp949", "euc_jp", "cp1252", "cp1250", "cp1251", "cp1253"),
    *("cp1254", "cp1255", "cp1256", "cp1257", "cp874", "iso8859-2", "koi8-r", "mac-roman", "cp850", "cp866"),
]
_PIECE = 2**16


def encoding_of(file: NamedFile, known_words: Words = tuple) -> str:
    """A few words cannot settle a guess, so an encoding that spells more of the known words prevails."""
    with file.path.open("rb") as stream:
        pieces = iter(lambda: stream.read(_PIECE) + stream.readline(_PIECE), b"")
        telling = next((piece for piece in pieces if not piece.isascii() or piece.count(0) > 3), b"a")
    guess = chardet.detect(telling, include_encodings=_GUESSED)["encoding"]
    if guess is None:
        raise InputError("unreadable_file", f"{file.name} is not a table. Send CSV, TSV, XLSX or XLS.")
    if guess.lower().startswith(("ascii", "utf-8-sig", "utf-16", "utf-32")):
        return guess
    known = _foreign_words(" ".join(known_words()))

    def recognised(encoding: str) -> int:
        text = telling.decode(encoding, "replace")
        return 0 if "\ufffd" in text[:-1] else len(known & _foreign_words(text))

    return max([guess, *_RECOGNISED], key=recognised) if known else guess


def _foreign_words(text: str) -> set[str]:
    """Without digits, so that a new code is known by the letters of the others."""
    return {word for word in re.split(r"[\x00-@\[-`{-\x7f]+", text.casefold()) if not word.isascii()}
