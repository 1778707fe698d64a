import pytest

from benchmarks.core_memory import JOBS, peak_multiple


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("shape", [(20_000, 10), (700, 250), (150, 1500)])
def test_working_memory_is_within_three_times_the_input(shape, job):
    assert peak_multiple(job, *shape) < 3
