import numpy as np
import pytest

from mlmodels.chemometrics.rows import Rows


def uneven_rows(seed):
    random = np.random.default_rng(seed)
    samples = random.choice(1000, 25, replace=False).repeat(random.integers(1, 6, 25))
    random.shuffle(samples)
    return Rows(random.random((len(samples), 3)), samples % 3, samples, 3, None, seed)


@pytest.mark.parametrize("seed", range(10))
def test_every_row_is_held_out_once_and_never_apart_from_its_fruit(seed):
    rows = uneven_rows(seed)
    splits = list(rows.splits())
    assert (sum(held_out for _, held_out in splits) == 1).all()
    for training, held_out in splits:
        assert not set(training.samples) & set(rows.samples[held_out])


@pytest.mark.parametrize("seed", range(10))
def test_a_subset_takes_new_fruit_before_second_views(seed):
    rows = uneven_rows(seed)
    assert len(set(rows.at_most(25).samples)) >= 23  # a rare class may take a second view first
    assert np.bincount(rows.at_most(999, per_fruit=2).fruit).max() == 2


def test_a_subset_keeps_a_rare_class():
    targets = (np.arange(500) >= 497).astype(int)
    assert Rows(np.zeros((500, 2)), targets, np.arange(500), 2, None, 0).at_most(20).targets.sum() == 3
