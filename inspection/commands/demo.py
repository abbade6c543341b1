import csv
import shlex
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from datasets.problems import InputError
from datasets.simulator import Tray, simulate_tray
from inspection.commands.answers import answer_lines
from inspection.commands.local_client import LocalClient
from inspection.running.address import Address, add_address_arguments
from inspection.running.server import serving
from inspection.running.supervisor import wait_until_stopped

DATASET, MODEL = "simulated-strawberries", "simulated-defects"
_FRESH_SEED = 1000  # no training tray has it


def add_arguments(parser: ArgumentParser) -> None:
    add_address_arguments(parser)
    parser.add_argument("--exit", action="store_true", help="stop the server once the prediction is made")
    parser.add_argument(
        "--trays", type=int, default=16, help="how many trays of eight to train on (default: 16)"
    )
    parser.add_argument("--epochs", type=int, help="how long to train (default: the method's own)")
    parser.add_argument("--out", type=Path, default=Path("brixel-demo"), help="where the pictures go")


def run(arguments: Namespace) -> None:
    try:
        address = Address.free(arguments.host, arguments.port)
    except InputError:
        if arguments.port is not None:
            raise
        address = Address.free(arguments.host, 0)
    print("Starting the server", flush=True)
    with serving(address, with_workers=True):
        from inspection.services.accounts import create_token, ensure_administrator, sign_in_path

        administrator = ensure_administrator()
        client = LocalClient(address.url, create_token(user=administrator))
        if not client.get("models/", name=MODEL, status="done")["count"]:
            _load_trays(client, arguments.trays)
            _train(client, arguments.epochs)
        out = arguments.out.resolve()
        files, answer = _predict(client, out)
        uploads = " ".join(f"-F {shlex.quote(f'file=@{file}')}" for file in files)
        print(f"\nThe heat maps, the tray and the model are in {out}. Open overlay.png first.")
        if arguments.exit:
            print(f"The link and the curl line below work while `brixel serve --port {address.port}` runs.")
        print(f"\nSign in:\n  {address.url}{sign_in_path(administrator)}?next=/predictions/{answer['id']}/")
        print(
            f"\nPredict from a script:\n  curl -H 'Authorization: Bearer {client.token}' {uploads} "
            f"{address.url}/api/v1/models/{MODEL}/predictions/",
            flush=True,
        )
        if not arguments.exit:
            print("\nCtrl-C stops the server.", flush=True)
            wait_until_stopped()


def _tray(seed: int) -> Tray:
    return simulate_tray(seed, rows=2, columns=4, height=200, width=400, bands=96)


def _load_trays(client: LocalClient, count: int) -> None:
    """Safe to repeat: the same scan, or the same sheet, changes nothing the second time."""
    try:
        client.post("datasets/", name=DATASET, description="Simulated trays from the demo.")
    except InputError as error:
        if error.code != "name_taken":
            raise
    rows: list[tuple[object, ...]] = [("sample", "defect", "Brix")]
    with tempfile.TemporaryDirectory() as folder:
        for number in range(1, count + 1):
            _show(f"Uploading simulated tray {number} of {count}", is_last=number == count)
            tray = _tray(number)
            labels = [(f"T{number:02}-{fruit.position}", fruit.label, fruit.brix) for fruit in tray.fruit]
            files = tray.write(folder, f"tray-{number:02}")
            scan = client.post(
                f"datasets/{DATASET}/scans/", files, wait=0, samples=",".join(row[0] for row in labels)
            )
            rows += labels
        client.finished(scan)
        with (sheet := Path(folder) / "labels.csv").open("w", newline="") as opened:
            csv.writer(opened).writerows(rows)
        client.post(f"datasets/{DATASET}/labels/", [sheet])


def _train(client: LocalClient, epochs: int | None) -> None:
    queued = client.post(
        "models/",
        wait=0,
        name=MODEL,
        dataset=DATASET,
        target="defect",
        options={"epochs": epochs},
    )
    print(f"Training {queued['method']}", flush=True)
    model = client.finished(queued, lambda job: _show(f"  {job['progress']:4.0%} {job['message']}"))
    test = model["metrics"]["test"]
    _show(
        f"{model['ref']} is right for {test['accuracy']:.0%} of {test['samples']} simulated test fruit",
        is_last=True,
    )


def _predict(client: LocalClient, out: Path) -> tuple[list[Path], Any]:
    tray = _tray(_FRESH_SEED)
    files = tray.write(out, "new-tray")
    answer = client.post(f"models/{MODEL}/predictions/", files)
    print("\nA new simulated tray, with the simulator's truth in brackets:")
    truths = [
        result | {"sample": f"({fruit.label})"}
        for result, fruit in zip(answer["results"], tray.fruit, strict=True)
    ]
    print(*answer_lines(answer | {"results": truths}), sep="\n")
    for url in [answer["overlay"], *(result["heatmaps"][0]["image"] for result in answer["results"])]:
        (out / url.rpartition("/")[2]).write_bytes(client.request("GET", url).content)
    (out / f"{MODEL}.zip").write_bytes(client.request("GET", f"models/{MODEL}/download/").content)
    return files, answer


def _show(line: str, *, is_last: bool = False) -> None:
    """Overwrites the line before it. A log gets only the last of a series."""
    if sys.stdout.isatty():
        print(f"\r{line}\033[K", end="\n" if is_last else "", flush=True)
    elif is_last:
        print(line, flush=True)
