import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from tests.browser.fixtures import *  # noqa: F403

collect_ignore = [] if sys.platform == "linux" else ["browser/test_firefox.py"]

# The workers fill the cores already, and the linear algebra library's idle threads would spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
threadpool_limits(1)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no core stands idle while the last of them ends."""
    items.sort(key=lambda item: item.path.parent.name not in ("browser", "hosting"))


def pytest_collection_finish():
    """The tests and the modules never become garbage, and looking them over is slow."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared_data():
    """Other people's files, which are kept beside the checkout and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder
