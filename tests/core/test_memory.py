import pytest

from benchmarks.core_memory import JOBS, working_bytes


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("is_awkward", [False, True])
def test_working_memory_does_not_grow_with_the_rows(job, is_awkward):
    few, many = (working_bytes(job, n_rows, 10, is_awkward) for n_rows in (30_000, 120_000))
    assert many < 1.2 * few
