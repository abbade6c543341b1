import numpy as np
import pytest
import torch
from torch import nn

from benchmarks.labelled_fruit import quietly
from mlmodels.checkpoints import Checkpoints, checkpoints_in
from mlmodels.networks import resuming
from mlmodels.networks.descent import Examples, Plan, descend, set_aside
from tests.mlmodels.orchard import fitted, orchard


class Crash(Exception):
    pass


def learn(plan, progress=quietly, *, labels_mean_something=True, watched_label=None):
    """60 fruit with two views each. Gives the weights, the curves, and the rows that each epoch learned."""
    torch.manual_seed(0)
    points, learned, doing = torch.randn(256, 30), {}, []
    network = nn.Sequential(nn.Linear(30, 40), nn.ReLU(), nn.Dropout(0.1), nn.Linear(40, 2))
    wanted = torch.eye(2)[torch.arange(256) // 2 % 2]
    points[:, 0] += 6 * wanted[:, 0] * labels_mean_something

    def score(rows, random):
        if random:
            learned.setdefault(int(doing[-1].split()[1]), set()).update(rows)
        return network(points[rows]), wanted[rows]

    def tell(share, message):
        doing.append(message)
        progress(share, message)

    examples = Examples(wanted, np.arange(256) // 2, score)
    watched = None
    if watched_label is not None:
        watched = Examples(torch.eye(2)[[watched_label] * 9], np.arange(9), score)
    curves = descend(network, torch.optim.AdamW(network.parameters(), 0.02), examples, watched, plan, tell)
    return nn.utils.parameters_to_vector(network.parameters()), curves, learned


def crash_at(moment):
    def progress(share, doing):
        if doing.startswith(moment):
            raise Crash

    return progress


def test_it_stops_early_on_whole_fruit_that_it_learns_only_at_the_end():
    _, curves, learned = learn(Plan(epochs=40, seed=0), labels_mean_something=False)
    assert len(curves["epochs"]) < 30
    assert {len(values) for values in curves.values()} == {len(learned)}
    aside = sorted(set(range(256)) - learned[1])
    assert np.bincount(np.array(aside) // 2).tolist().count(2) == len(aside) / 2 == 16
    assert learned[len(learned) - 12] == learned[1]
    assert learned[len(learned) - 11] == set(range(256))


def test_without_an_early_stop_every_epoch_learns_every_fruit():
    _, _, learned = learn(Plan(epochs=20, seed=0, early_stop=False), labels_mean_something=False)
    assert list(learned.values()) == [set(range(256))] * 20


def test_the_fruit_set_aside_span_the_labels_and_a_small_set_keeps_them_all():
    numbers = torch.from_numpy(np.random.default_rng(0).permutation(128)).float()[:, None]
    assert sorted(numbers[set_aside(Examples(numbers, np.arange(128), None), 0), 0]) == [*range(4, 128, 8)]
    assert not len(set_aside(Examples(numbers, np.arange(128) // 2, None), 0))


def test_the_watched_fruit_decide_nothing_and_the_seed_decides_all():
    first, second, other = (
        learn(Plan(epochs=15, seed=seed), watched_label=label) for seed, label in ((0, 0), (0, 1), (1, 0))
    )
    assert first[1]["validation_accuracy"] != second[1]["validation_accuracy"]
    assert torch.equal(first[0], second[0])
    assert not torch.equal(first[0], other[0])


@pytest.mark.parametrize("epoch", [2, 7, 15])
def test_after_a_crash_it_goes_on_to_the_very_same_weights(epoch, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    plan = Plan(epochs=30, seed=0)
    weights, curves, _ = learn(plan, labels_mean_something=False)
    with checkpoints_in(tmp_path), pytest.raises(Crash):
        learn(plan, crash_at(f"epoch {epoch} "), labels_mean_something=False)
    assert Checkpoints(tmp_path).shown()["curves"]["training_loss"] == curves["training_loss"][: epoch - 1]
    with checkpoints_in(tmp_path):
        resumed, resumed_curves, learned = learn(plan, labels_mean_something=False)
    assert min(learned) == epoch
    assert torch.equal(resumed, weights)
    assert resumed_curves == curves


@pytest.mark.parametrize("fault", ["cut short", "another plan"])
def test_a_checkpoint_that_does_not_fit_is_ignored(fault, tmp_path):
    with checkpoints_in(tmp_path):
        learn(Plan(epochs=3, seed=int(fault == "another plan")))
    for path in tmp_path.iterdir() if fault == "cut short" else ():
        path.write_bytes(path.read_bytes()[:-9])
    with checkpoints_in(tmp_path):
        assert list(learn(Plan(epochs=3, seed=0))[2]) == [1, 2, 3]


def test_a_second_attempt_repeats_no_finished_fold(tmp_path):
    cases, doing = orchard("class", 12), []
    _, expected = fitted("cbam", "class", cases, epochs=3)
    with checkpoints_in(tmp_path), pytest.raises(Crash):
        fitted("cbam", "class", cases, progress=crash_at("Final fit: epoch 2"), epochs=3)
    with checkpoints_in(tmp_path):
        _, report = fitted("cbam", "class", cases, progress=lambda _, words: doing.append(words), epochs=3)
    assert {words.partition(":")[0] for words in doing if "epoch" in words} == {"Final fit"}
    assert (report.cases, report.curves) == (expected.cases, expected.curves)
