import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tqdm import tqdm

import mlmodels
from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.tables import read_spectra
from inspection.commands.answers import answer_lines
from inspection.commands.local_files import add_table_arguments, table_at
from inspection.commands.results_file import ResultsFile
from inspection.running.starting import loading
from mlmodels.folders import Subject, subjects_at

if TYPE_CHECKING:
    from mlmodels.model import Model

Answer = dict[str, Any]


class Task(NamedTuple):
    name: str
    work: Callable[[], Answer]
    apart: Sequence["Task"] = ()  # its views one by one, should they turn out to be trays


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, help="a downloaded model")
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="file", help="scans, photos, folders, zips or tables"
    )
    parser.add_argument(
        "--out", type=Path, help="a folder for results.csv, results.json and, only then, the heat maps"
    )
    parser.add_argument("--csv", type=Path, help="a file for the results, with a row for each fruit")
    parser.add_argument(
        "--explain", help="none, or one of the method's heat maps (default: the method's own)"
    )
    parser.add_argument("--json", action="store_true")
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    with loading():
        model = mlmodels.load(arguments.bundle)
    model.heatmap(arguments.explain)
    tasks, answers, errors = _tasks(model, arguments), [], []
    with ExitStack() as files:
        paths = filter(None, {arguments.csv, arguments.out and arguments.out / "results.csv"})
        sheets = [ResultsFile(files.enter_context(_writing(path)), model.manifest) for path in paths]
        for name, outcome in _outcomes(
            tqdm(tasks, unit=" inputs", leave=False, disable=len(tasks) < 2 or None)
        ):
            if not isinstance(outcome, InputError):
                answers.append(outcome | {"results": [one | {"input": name} for one in outcome["results"]]})
                if not arguments.json:
                    tqdm.write("\n".join([name, *answer_lines(outcome)]))
            elif len(tasks) == 1 or outcome.code == "cannot_write":
                raise outcome
            else:
                errors.append({"input": name, "code": outcome.code, "detail": outcome.detail})
                tqdm.write(f"brixel: skipped {name}. {outcome.detail}", sys.stderr)
            for sheet in sheets:
                sheet.add(name, outcome)
    _finish(model, arguments, answers, errors)


def _outcomes(tasks: Iterable[Task]) -> Iterator[tuple[str, Answer | InputError]]:
    for task in tasks:
        try:
            yield task.name, task.work()
        except InputError as error:
            yield from _outcomes(task.apart) if error.code == "not_one_fruit" else [(task.name, error)]


def _finish(model: "Model", arguments: Namespace, answers: list[Answer], errors: list[Answer]) -> None:
    whole = {
        "model": model.manifest.name,
        "overlay": answers[0]["overlay"] if len(answers) == 1 else None,
        **{key: [item for answer in answers for item in answer[key]] for key in ("warnings", "results")},
        "errors": errors,
    }
    if arguments.out:
        _save(arguments.out, "results.json", json.dumps(whole, indent=2).encode())
    if arguments.json:
        print(json.dumps(whole))
    elif arguments.out:
        print(f"The pictures, results.csv and results.json are in {arguments.out}")
    if errors:
        sys.exit(f"brixel: {len(errors)} of {len(errors) + len(answers)} inputs got no answer.")


def _tasks(model: "Model", arguments: Namespace) -> list[Task]:
    tables = {path: files for path in arguments.files if (files := table_at(path))}
    tasks: list[Task] = []
    for path, files in tables.items():
        is_library = any(file.name.lower().endswith(".hdr") for file in files)
        parts = {path.name: files} if is_library else {file.name: [file] for file in files}
        tasks += [Task(name, partial(_of_table, model, own, arguments)) for name, own in parts.items()]
    subjects = subjects_at([path for path in arguments.files if path not in tables], model.manifest)
    earlier = arguments.out and arguments.out.absolute()  # its pictures may lie among the photos
    if earlier and not any(path.absolute().is_relative_to(earlier) for path in arguments.files):
        subjects = [
            one for one in subjects if not (one.views and earlier in one.views[0][1].scan[0].path.parents)
        ]
    for number, subject in enumerate(subjects, 1):
        folder = arguments.out
        if folder and len(subjects) > 1:
            folder /= f"{number}-{Path(subject.name).name}"
        tasks.append(_task(model, subject, arguments.explain, folder))
    return tasks


def _task(model: "Model", subject: Subject, explain: str | None, folder: Path | None) -> Task:
    views = subject.views if len(subject.views) > 1 else ()
    apart = [
        _task(model, Subject(view[1].name, [view]), explain, folder and folder / str(number))
        for number, view in enumerate(views, 1)
    ]
    return Task(subject.name, partial(_of_subject, model, subject, explain, folder), apart)


def _of_table(model: "Model", files: list[NamedFile], arguments: Namespace) -> Answer:
    table = read_spectra(files, sheet=arguments.sheet, encoding=arguments.encoding)
    return model.predict_spectra(table.spectra, table.wavelengths_nm).export(None, table.samples)


def _of_subject(model: "Model", subject: Subject, explain: str | None, folder: Path | None) -> Answer:
    if subject.problem:
        raise subject.problem
    explain = explain if folder else "none"
    try:
        if len(subject.views) > 1:
            prediction = model.predict_views(subject.views, explain=explain)
        else:
            prediction = model.predict(subject.views[0][1], explain=explain)
        return prediction.export(partial(_save, folder) if folder else None)
    except OSError as error:
        raise InputError("unreadable_file", f"It cannot be read ({error.strerror}).") from None


def _save(folder: Path, name: str, content: bytes) -> str:
    with _writing(folder / name, binary=True) as file:
        file.write(content)
    return str(folder / name)


@contextmanager
def _writing(path: Path, *, binary: bool = False) -> Iterator[Any]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without the mark of UTF-8, Excel misreads it.
        with path.open("wb") if binary else path.open("w", encoding="utf-8-sig", newline="") as file:
            yield file
    except OSError as error:
        raise InputError(
            "cannot_write", f"Cannot write to {path} ({error.strerror}). Choose another place."
        ) from None
