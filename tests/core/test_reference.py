import doctest
from pathlib import Path

import linreg_core as core

REFERENCE = Path(__file__).parents[2] / "docs" / "core.md"


def test_the_examples_in_the_reference_give_what_they_show():
    results = doctest.testfile(str(REFERENCE), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


def test_the_reference_mentions_every_public_name():
    text = REFERENCE.read_text(encoding="utf-8")
    assert [name for name in core.__all__ if name not in text] == []
