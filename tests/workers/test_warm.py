from tests.inspection.orchard import post, stock, trained
from tests.mlmodels import orchard
from workers import warm


def test_the_cache_drops_what_was_used_longest_ago_by_count_or_by_size(tmp_path):
    first, second, third = paths = [tmp_path / name for name in "abc"]
    for path in paths:
        orchard.trained("pls", "class")[0].save(path, name=path.name)
    for cache in warm.Cache(most_models=2), warm.Cache(most_bytes=2 * first.stat().st_size):
        kept, dropped = cache.get(first), cache.get(second)
        cache.get(first), cache.get(third)
        assert cache.get(first) is kept
        assert cache.get(second) is not dropped
    too_small = warm.Cache(most_bytes=1)
    assert too_small.get(first) is too_small.get(first)


def test_each_model_is_warmed_once_when_it_goes_live(api):
    stock(api)
    trained(api), trained(api)
    assert [len(list(warm.warming())) for _ in range(2)] == [1, 0]
    post(api, "models/sugar@2/promote")
    assert [len(list(warm.warming())) for _ in range(2)] == [1, 0]
