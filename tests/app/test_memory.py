import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np

from linreg_app.datasets import builtin, cached
from linreg_app.datasets.problem import Holdout
from linreg_app.memory import SHARED, ResultCache
from tests.app.harness import table


def test_a_cache_holds_no_more_bytes_than_its_bound():
    cache, made = ResultCache(100_000), []
    for key in range(50):
        made.append(weakref.ref(cache.get(key, lambda: np.zeros(1000))))
    assert 0 < sum(array().nbytes for array in made if array() is not None) <= 100_000


def test_a_result_too_large_to_keep_is_still_returned():
    assert len(ResultCache(100).get("key", lambda: np.zeros(1000))) == 1000


def test_a_class_that_asks_at_once_computes_once():
    cache, calls, together = ResultCache(100_000), [], Barrier(8)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: calls.append(1) or np.sort(np.arange(1000.0)[::-1]))

    with ThreadPoolExecutor(8) as pool:
        assert len({id(answer) for answer in pool.map(ask, range(8))}) == len(calls) == 1


def test_what_is_computed_from_an_upload_goes_with_it():
    upload = table([1, 2, 4], x=[1, 2, 3])
    assert upload.results is not SHARED and builtin.co2().results is SHARED
    fit = weakref.ref(cached.exact(cached.pose(upload, Holdout())))
    assert fit() is not None
    del upload
    gc.collect()
    assert fit() is None
