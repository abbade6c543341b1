"""`auto` on public spectra through the HTTP API, with default options. Credits: docs/spectral-methods.md."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import judge
from benchmarks.public_spectra import FOLDER, Task, table
from benchmarks.server import Server, running_server

FRUIT = [("mango", "brix"), ("mango", "dry_matter"), ("grape-sugar", "sugar_g_l"), ("peach", "brix")]
SEEDS = range(5)
PUBLISHED_RMSE = {("wheat-protein", "protein"): 0.425, ("tecator", "fat"): 0.36}
PUBLISHED_PUREE_ACCURACY = 0.989
MOISTURE_BANDS_NM = {1908, 2108}
CORRECTING_SAMPLES = 10

Figures = dict[str, Any]


def main() -> None:
    if not FOLDER.is_dir():
        print(f"Public spectra: skipped, since there is no {FOLDER}")
        return
    with running_server() as server:
        for folder in sorted(path for path in FOLDER.iterdir() if path.is_dir()):
            _upload(server, folder.name, table(folder.name, "train"), table(folder.name, "test"))
        tested = [*_corn(server), *_fruit(server), *_published(server)]
    for what, parts in ("given splits", [one for one in tested if one["given"]]), ("all splits", tested):
        counts = [one["samples"] for one in parts]
        coverage = np.average([one["coverage"] for one in parts], weights=counts)
        in_domain = np.average([one["in_domain"] for one in parts], weights=counts)
        judge(
            f"Intervals cover {coverage:.1%} of {sum(counts)} test samples in {what} "
            f"({in_domain:.1%} are in domain)",
            "85 to 95% covered",
            0.85 <= coverage <= 0.95,
        )


def _fruit(server: Server) -> list[Figures]:
    tested, gains = [], []
    for task in (Task.read(*names) for names in FRUIT):
        tests = [task.given_test, *map(task.seeded_test, SEEDS)]
        tested += [_test_figures(server, task, test) for test in tests]
        auto = [one["rmse"] for one in tested[-len(tests) :]]
        plain = [task.plain_pls_error(test) for test in tests]
        gains.append(1 - np.mean(auto) / np.mean(plain))
        print(
            f"{task}: RMSE {np.mean(auto):.3f}, plain PLS {np.mean(plain):.3f}, {gains[-1]:.1%} lower "
            f"(the given split alone: {auto[0]:.3f} and {plain[0]:.3f})",
            flush=True,
        )
    judge(f"Median over the fruit: {np.median(gains):.1%} below plain PLS", "15%", np.median(gains) >= 0.15)
    return tested


def _published(server: Server) -> list[Figures]:
    tested = []
    for names in *PUBLISHED_RMSE, ("gasoline", "octane"):
        task = Task.read(*names)
        tested.append(figures := _test_figures(server, task, task.given_test))
        low, high = figures["confidence"]["rmse"]
        found = f"{task}: RMSE {figures['rmse']:.3f} ({low:.3f} to {high:.3f})"
        found += f", plain PLS {task.plain_pls_error(task.given_test):.3f}"
        if published := PUBLISHED_RMSE.get(names):
            judge(found, f"the published {published}", figures["rmse"] < published)
        else:
            print(found)
    task = Task.read("strawberry-puree", "label")
    figures = _test_figures(server, task, task.given_test)
    low, high = figures["confidence"]["accuracy"]
    judge(
        f"{task}: {figures['accuracy']:.1%} right ({low:.1%} to {high:.1%})",
        f"the published {PUBLISHED_PUREE_ACCURACY:.1%}",
        figures["accuracy"] > PUBLISHED_PUREE_ACCURACY,
    )
    return tested


def _corn(server: Server) -> list[Figures]:
    task = Task.read("corn-m5", "moisture")
    cars = _train(server, task, task.given_test, method="pls", options={"band_selection": "cars"})
    bands = server.get(f"{cars['url']}report/")["findings"]["selected_nm"]
    judge(f"{task}: CARS keeps {bands} nm", "1908 and 2108", set(bands) >= MOISTURE_BANDS_NM)

    model = _train(server, task, task.given_test)
    own, other = (_predict(server, model, name) for name in ("corn-m5", "corn-mp5"))
    inside, outside = (
        np.mean([one["in_domain"] for one in own]),
        np.mean([not one["in_domain"] for one in other]),
    )
    judge(f"The m5 model finds {inside:.0%} of m5 test spectra in domain", "90%", inside >= 0.9)
    judge(f"The m5 model finds {outside:.0%} of mp5 test spectra out of it", "90%", outside >= 0.9)
    _correction(server, model, [code for code in task.codes.tolist() if code not in task.given_test])
    return [model["metrics"]["test"] | {"given": True}]


def _correction(server: Server, model: Any, codes: list[str]) -> None:
    """From ten of mp5's training samples, tested on its test samples."""
    for part in "train", "test":
        _upload(server, f"mp5-{part}", table("corn-mp5", part))

    def tested(version: Any) -> Figures:
        evaluation = server.post(f"{version['url']}evaluations/", dataset="mp5-test")
        return server.finished(evaluation)["metrics"]["test"]

    def corrected(samples: list[str]) -> Any:
        fields = {"dataset": "mp5-train", "samples": samples[:CORRECTING_SAMPLES]}
        return server.finished(server.post(f"{model['url']}corrections/", **fields))

    print(f"The m5 model on mp5: RMSE {tested(model)['rmse']:.3f}")
    draws = [np.random.default_rng(seed).permutation(codes).tolist() for seed in SEEDS]
    for what, orders in ("the table's first ten", [codes]), ("ten at random, mean of five draws", draws):
        parts = [tested(corrected(order)) for order in orders]
        errors, coverage = [one["rmse"] for one in parts], np.mean([one["coverage"] for one in parts])
        found = f"RMSE {np.mean(errors):.3f} (at worst {max(errors):.3f}), {coverage:.0%} covered"
        judge(f"Corrected from {what}: {found}", "0.3", np.mean(errors) < 0.3)


def _upload(server: Server, name: str, *tables: Path) -> None:
    server.post("datasets/", name=name)
    for path in tables:
        server.finished(server.post(f"datasets/{name}/spectra/", [path]))


def _train(server: Server, task: Task, test_samples: Sequence[str], **fields: object) -> Any:
    split = {"kind": "listed", "test_samples": test_samples}
    name = f"{task.name}-{task.target}"
    model = server.post("models/", name=name, dataset=task.name, target=task.target, split=split, **fields)
    return server.finished(model)


def _test_figures(server: Server, task: Task, test_samples: Sequence[str]) -> Figures:
    figures = _train(server, task, test_samples)["metrics"]["test"]
    assert figures["samples"] == len(test_samples)
    return figures | {"given": test_samples is task.given_test}


def _predict(server: Server, model: Any, name: str) -> list[Any]:
    return server.post(f"{model['url']}predictions/", [table(name, "test")])["results"]
