"""The `brixel-client` command."""

import argparse
import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from brixel_client.client import Client
from brixel_client.connection import BrixelError
from brixel_client.results import Row, csv_text, write_csv
from brixel_client.watcher import Watcher


def main(arguments: Sequence[str] | None = None) -> None:
    given = _parser().parse_args(arguments)
    try:
        given.run(Client(given.url, given.token, progress=sys.stderr.isatty()), given)
    except (BrixelError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _upload(client: Client, given: argparse.Namespace) -> None:
    client.dataset(given.dataset, **({"name_pattern": given.name_pattern} if given.name_pattern else {}))
    if len(given.paths) == 1 and given.paths[0].is_dir():
        scans = client.upload_folder(given.dataset, given.paths[0], **dict(given.set))
    else:
        scans = [client.upload(given.dataset, *given.paths, **dict(given.set))]
    for scan in scans:
        for check in scan["checks"]:
            print(f"{scan['name']}: {check['detail']}", file=sys.stderr)
    print(f"{len(scans)} scans with {sum(len(scan['observations']) for scan in scans)} fruit are stored.")


def _import(client: Client, given: argparse.Namespace) -> None:
    call = client.import_labels if given.command == "labels" else client.import_spectra
    report = call(given.dataset, given.table, **dict(given.set))["report"]
    for note in report["notes"]:
        print(note, file=sys.stderr)
    print(", ".join(f"{count} {outcome}" for outcome, count in report["counts"].items() if count))


def _train(client: Client, given: argparse.Namespace) -> None:
    asked = given.name, given.dataset, given.target, given.method
    _show(client.train(*asked, wait=not given.no_wait, options=dict(given.option), **dict(given.set)))


def _show(model: dict[str, Any]) -> None:
    print(f"{model['ref']} ({model['method']}): {model['status']}")
    for part in ("validation", "test"):
        if figures := (model["metrics"] or {}).get(part):
            found = [
                f"{name} {figures[name]:.4g}"
                for name in ("accuracy", "rmse", "r2")
                if figures[name] is not None
            ]
            print(f"{part}: {', '.join(found)} on {figures['samples']} fruit")


def _predict(client: Client, given: argparse.Namespace) -> None:
    fields, rows = dict(given.set), []
    is_folder = len(given.paths) == 1 and given.paths[0].is_dir()
    try:
        for prediction in (
            client.predict_folder(given.model, given.paths[0], **fields)
            if is_folder
            else [client.predict(given.model, *given.paths, **fields)]
        ):
            rows += prediction.rows()
            for warning in prediction["warnings"]:
                print(f"{prediction['input']}: {warning['detail']}", file=sys.stderr)
    finally:
        if rows:
            _table(rows, given.out)


def _table(rows: Sequence[Row], out: Path | None) -> None:
    if out:
        write_csv(rows, out)
    else:
        print(csv_text(rows), end="")


def _watch(client: Client, given: argparse.Namespace) -> None:
    if not given.dataset and not given.model:
        raise BrixelError("no_destination", "Say what to do with each capture: --dataset, --model or both.")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    logging.info("Watching %s. Stop with Ctrl-C.", given.folder)
    Watcher(client, given.folder, given.dataset, given.model, given.settle, given.patience).run(
        once=given.once
    )


def _pair(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write it as NAME=VALUE, not {text}")
    return name, json.loads(value) if value.startswith(("{", "[")) else value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("brixel-client", description="Works with a Brixel server.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    parser.add_argument("--url", help="the server's address (default: BRIXEL_URL)")
    parser.add_argument("--token", help="an API token (default: BRIXEL_TOKEN)")

    def command(
        name: str, run: Any, summary: str, *names: str, fields: bool = True
    ) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=summary, description=summary)
        one.set_defaults(run=run)
        for positional in names:
            one.add_argument(positional)
        for option in ("--url", "--token"):  # also after the command, where people put them
            one.add_argument(option, default=argparse.SUPPRESS, help=argparse.SUPPRESS)
        if fields:
            one.add_argument("--set", **pairs, help="a field of the API call, such as view=front")
        return one

    pairs: dict[str, Any] = {"type": _pair, "action": "append", "default": [], "metavar": "NAME=VALUE"}
    upload = command("upload", _upload, "Upload a folder of captures, or one capture's files.", "dataset")
    upload.add_argument("paths", nargs="+", type=Path)
    upload.add_argument("--name-pattern", help="such as {sample}_{view}; it is saved in the dataset")
    command("labels", _import, "Import a table of labels.", "dataset", "table")
    command("spectra", _import, "Import a table of spectra.", "dataset", "table")
    train = command("train", _train, "Train a model, and wait for it.", "name")
    train.add_argument("--dataset", required=True)
    train.add_argument("--target", required=True)
    train.add_argument("--method", help="by default, the server chooses")
    train.add_argument("--option", **pairs, help="an option of the method, such as preset=paper")
    train.add_argument("--no-wait", action="store_true")
    command(
        "wait",
        lambda client, given: _show(client.wait(client.get(f"models/{given.model}/"))),
        "Wait until a model, such as defects@2, is trained.",
        "model",
        fields=False,
    )
    results = command(
        "results",
        lambda client, given: _table(client.results(given.model), given.out),
        "A model's answer for each fruit of its study, as CSV.",
        "model",
        fields=False,
    )
    predict = command(
        "predict", _predict, "Predict on a capture, a table or a whole folder, as CSV.", "model"
    )
    predict.add_argument("paths", nargs="+", type=Path)
    download = command(
        "download",
        lambda client, given: print(client.download(given.model, given.out)),
        "Download a model's bundle.",
        "model",
        fields=False,
    )
    for one in (results, predict, download):
        one.add_argument("--out", "-o", type=Path, help="the file to write")
    watch = command("watch", _watch, "Send each capture that appears in a folder.", fields=False)
    watch.add_argument("folder", type=Path)
    watch.add_argument("--dataset", help="upload each capture to this dataset")
    watch.add_argument("--model", help="predict with this model")
    watch.add_argument("--settle", type=float, default=2, help="seconds that files must stay unchanged (2)")
    watch.add_argument("--patience", type=float, default=60, help="seconds to wait for what is missing (60)")
    watch.add_argument("--once", action="store_true", help="stop when nothing is left to send")
    return parser
