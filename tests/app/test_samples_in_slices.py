from itertools import count

import numpy as np

from linreg_app import progress
from linreg_app.lessons.variance.samples import N_SAMPLES
from tests.app.harness import open_link, table


def test_many_samples_get_further_in_each_slice(monkeypatch):
    """A sample that lacks an outlier is fitted from its own rows, as a piece of its own."""
    random = np.random.default_rng(0)
    x = np.r_[2, 3, 4, random.random(300)]
    y, link = random.normal(size=len(x)), "variance?view=samples&degree=2"
    expected = open_link(link, table(y, x=x)).facts
    # By this clock, a slice ends at its second report.
    monkeypatch.setattr(progress, "thread_time", count().__next__)
    upload, fractions = table(y, x=x), []
    for _ in range(N_SAMPLES + 1):
        try:
            with progress.time_slice(1):
                assert open_link(link, upload).facts == expected
            break
        except progress.Unfinished as cut:
            fractions.append(cut.fraction)
    assert fractions == sorted(set(fractions))
    assert 3 < len(fractions) <= N_SAMPLES
