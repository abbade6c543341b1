"""Runs a model card's code as its reader would: in the unzipped bundle."""

import contextlib
import re
import zipfile


def examples_in(bundle, folder):
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(folder)
    return re.findall(
        r"^```python\n(.*?)^```", (folder / "README.md").read_text(encoding="utf-8"), re.M | re.S
    )


def answer_in(example, folder):
    """The example's `answer` function, once the whole example has run."""
    assert set(re.findall(r"^\s*(?:import|from) (\w+)", example, re.M)) <= {"numpy", "onnxruntime", "json"}
    names = {}
    with contextlib.chdir(folder):
        exec(example, names)

    def answer(*arguments, **named):
        with contextlib.chdir(folder):
            return names["answer"](*arguments, **named)

    return answer
