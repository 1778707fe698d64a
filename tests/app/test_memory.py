import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import numpy as np
import pytest

from linreg_app.datasets import builtin, cached, own_table
from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.datasets.edits import edit_points
from linreg_app.datasets.own_table import Choice, File
from linreg_app.datasets.problem import Holdout, pose
from linreg_app.link import EDITS
from linreg_app.memory import MEGABYTE, SHARED, Budget, ResultCache, default_budget, size_of
from linreg_app.server import internals, tabs
from linreg_app.settings import Settings
from linreg_app.ui import upload, upload_budget
from tests.app.harness import table


def test_a_cache_holds_no_more_bytes_than_its_bound():
    cache, made = ResultCache(100_000), []
    for key in range(50):
        made.append(weakref.ref(cache.get(key, lambda: np.zeros(1000))))
    assert 0 < sum(array().nbytes for array in made if array() is not None) <= 100_000


def test_a_result_too_large_to_keep_is_still_returned():
    assert len(ResultCache(100).get("key", lambda: np.zeros(1000))) == 1000


def test_a_forgotten_result_that_a_page_still_holds_is_not_computed_again():
    cache = ResultCache(100_000)
    held = cache.get("key", lambda: np.zeros(1000))
    cache.clear()
    assert cache.get("key", lambda: np.ones(1000)) is held


def test_a_result_is_not_charged_for_the_dataset_that_it_names():
    own = table(np.arange(10_000.0), x=np.arange(10_000.0))
    cached.pose(own, Holdout())
    assert own.results.n_bytes == pytest.approx(3 * 80_000, rel=0.05)  # X, y and the rows' numbers


def test_a_class_that_asks_at_once_computes_once():
    cache, calls, together = ResultCache(100_000), [], Barrier(8)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: calls.append(1) or np.sort(np.arange(1000.0)[::-1]))

    with ThreadPoolExecutor(8) as pool:
        assert len({id(answer) for answer in pool.map(ask, range(8))}) == len(calls) == 1


def test_what_is_computed_from_an_upload_goes_with_it():
    own = table([1, 2, 4], x=[1, 2, 3])
    assert own.results is not SHARED and builtin.co2().results is SHARED
    fit = weakref.ref(cached.exact(cached.pose(own, Holdout())))
    assert fit() is not None
    del own
    gc.collect()
    assert fit() is None


class Owner:
    @property
    def parts(self):
        return (self,)


@pytest.fixture
def budget(monkeypatch):
    """10 MB, on a server where only the session "here" is connected."""
    monkeypatch.setattr(upload_budget, "BUDGET", budget := Budget(10 * MEGABYTE))
    monkeypatch.setattr(tabs, "_tabs", {})
    monkeypatch.setattr(internals, "is_connected", lambda session: session == "here")
    monkeypatch.setattr(internals, "empty_closed_session", lambda session: None)
    return budget


def student(session, megabytes):
    tab = tabs.Tab(session, kept={"upload table": Owner(), "settings": "mine"})
    tabs.note_visit(tab)
    upload_budget.claim(tab.kept["upload table"], megabytes * MEGABYTE)
    return tab


def test_room_comes_from_results_then_from_the_longest_absent_and_never_from_the_present(budget):
    present, long_gone, just_gone = student("here", 2), student("gone", 2), student("gone", 2)
    results = ResultCache(4 * MEGABYTE, budget)
    results.get("fit", lambda: np.zeros(3 * MEGABYTE, "i1"))

    student("here", 3)
    assert results.n_bytes == 0 and "upload table" in long_gone.kept
    student("here", 2)
    assert long_gone.kept == {"settings": "mine"} and "upload table" in just_gone.kept
    with pytest.raises(upload_budget.NoRoom, match="no room"):
        student("here", 4)  # Dropping the other absent one would not be enough.
    assert "upload table" in just_gone.kept and "upload table" in present.kept


def test_results_keep_to_the_room_that_claims_leave(budget):
    student("here", 5)
    caches = [ResultCache(4 * MEGABYTE, budget) for _ in range(4)]
    for cache in caches:
        cache.get("fit", lambda: np.zeros(2 * MEGABYTE, "i1"))
    assert [cache.n_bytes > 0 for cache in caches] == [False, False, True, True]


def test_many_categories_are_refused_before_they_are_encoded(budget, monkeypatch):
    monkeypatch.setattr(own_table, "advise", lambda _: pytest.fail("it was encoded"))
    rows = "".join(f"g{n % 900},{n % 7}\n" for n in range(5_000))
    with pytest.raises(upload_budget.NoRoom, match="needs about 35 MB"):
        upload._read(File("wide.csv", f"group,y\n{rows}".encode()), None, Choice())


def test_heavy_work_waits_for_room_and_light_work_does_not():
    budget, started = Budget(200 * MEGABYTE), Event()

    def work(megabytes):
        with budget.turn(megabytes * MEGABYTE):
            started.set()

    with ThreadPoolExecutor(2) as pool:
        with budget.turn(80 * MEGABYTE), budget.turn(80 * MEGABYTE):  # One result needs another.
            heavy = pool.submit(work, 80)
            assert not started.wait(0.1)
            pool.submit(work, 1).result(10)
        heavy.result(10)


def test_nobody_cuts_in_between_the_steps_of_one_job():
    budget, order = Budget(200 * MEGABYTE), []

    def step(name):
        with budget.turn(80 * MEGABYTE):
            order.append(name)

    with ThreadPoolExecutor(1) as pool, budget.one_job():
        pool.submit(step, "before its first step").result(10)
        step("first")
        with pytest.raises(TimeoutError):
            pool.submit(step, "the next student").result(0.1)
        step("second")
    assert order == ["before its first step", "first", "second", "the next student"]


def test_an_absent_tab_is_kept_for_well_over_half_an_hour_and_a_connected_one_for_good(budget):
    asleep, gone, idle = student("gone", 1), student("gone", 1), student("here", 1)
    for tab, minutes in (asleep, 45), (gone, 61), (idle, 600):
        tab.last_seen -= 60 * minutes
    tabs.forget_the_long_absent()
    assert tabs.everyone() == [asleep, idle]


@pytest.mark.parametrize(
    ("groups", "limits", "megabytes"),
    [
        ("0::/", {"memory.max": 700}, 200),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 900}, 300),
        ("5:cpu:/x\n4:memory:/docker/1", {"memory/memory.limit_in_bytes": 1100}, 400),
        ("0::/", {"memory.max": 256}, 64),
    ],
)
def test_the_default_budget_follows_the_containers_limit(tmp_path, groups, limits, megabytes):
    unlimited = default_budget(tmp_path)
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, value in {"proc/self/cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value * MEGABYTE if isinstance(value, int) else value}\n")
    assert default_budget(tmp_path) == megabytes * MEGABYTE < unlimited


def test_the_rows_that_a_moved_point_copies_are_counted():
    values = np.arange(10_000.0)
    dataset = Dataset("rows", Variable("y", values), (Variable("x", values),))
    points = edit_points(Settings({EDITS: ((1, 5.0, 9.0),)}), pose(dataset, Holdout()))
    assert points.problem.split.y_train[0] == 9
    assert dataset.results.n_bytes > size_of(points.problem)
