import numpy as np
import pytest


@pytest.fixture(scope="session")
def scripps(shared_data):
    """The date and the CO₂ of every month that was measured."""
    lines = (shared_data / "co2" / "monthly_in_situ_co2_mlo.csv").read_text().splitlines()
    rows = np.loadtxt([line for line in lines if line[:4].isdigit()], delimiter=",", usecols=(3, 4))
    return rows[rows[:, 1] > 0]


@pytest.fixture(scope="session")
def co2(scripps):
    """Lesson 1's rows: years since 2010, and the rise since then."""
    years, ppm = scripps[scripps[:, 0] // 10 == 201].T
    return (years - 2010)[:, None], ppm - ppm[0]
