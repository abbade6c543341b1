import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mlmodels
from datasets.captures import captures_at
from datasets.problems import InputError
from datasets.scans import open_scan
from datasets.tables import read_spectra
from inspection.commands.answers import answer_lines
from inspection.commands.local_files import add_table_arguments, table_at

if TYPE_CHECKING:
    from mlmodels.model import Model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, help="a downloaded model")
    parser.add_argument("files", type=Path, nargs="+", metavar="file", help="scans, folders, zips or tables")
    parser.add_argument(
        "--out", type=Path, help="a folder for the heat maps and overlays; without it none are drawn"
    )
    parser.add_argument(
        "--explain", help="none, or one of the method's heat maps (default: the method's own)"
    )
    parser.add_argument("--json", action="store_true")
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    model, answers = mlmodels.load(arguments.bundle), []
    for name, answer in _answers(model, arguments):
        answers.append(answer | {"results": [result | {"input": name} for result in answer["results"]]})
        if not arguments.json:
            print(name, *answer_lines(answer), sep="\n", flush=True)
    whole = {
        "model": model.manifest.name,
        "overlay": answers[0]["overlay"] if len(answers) == 1 else None,
        **{key: [item for answer in answers for item in answer[key]] for key in ("warnings", "results")},
    }
    if arguments.out:
        _save(arguments.out, "results.json", json.dumps(whole, indent=2).encode())
    if arguments.json:
        print(json.dumps(whole))
    elif arguments.out:
        print(f"The pictures and results.json are in {arguments.out}")


def _answers(model: "Model", arguments: Namespace) -> Iterator[tuple[str, dict[str, Any]]]:
    tables = {path: files for path in arguments.files if (files := table_at(path))}
    for path, files in tables.items():
        table = read_spectra(files, sheet=arguments.sheet, encoding=arguments.encoding)
        prediction = model.predict_spectra(table.spectra, table.wavelengths_nm)
        yield path.name, prediction.export(None, table.samples)
    captures = captures_at([path for path in arguments.files if path not in tables])
    explain = arguments.explain if arguments.out else "none"
    for number, capture in enumerate(captures, 1):
        folder = arguments.out
        if folder and len(captures) > 1:
            folder /= f"{number}-{Path(capture.name).name}"
        prediction = model.predict(open_scan(capture, model.scan_settings), explain=explain)
        yield capture.name, prediction.export(partial(_save, folder) if folder else None)


def _save(folder: Path, name: str, content: bytes) -> str:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    except OSError as error:
        raise InputError(
            "cannot_write", f"Cannot write to {folder} ({error.strerror}). Choose another --out."
        ) from None
    return str(folder / name)
