"""Each language's copy of the layout's constants is what the table gives."""

import runpy
from pathlib import Path

import pytest

from fixtures.games import ROOT

GENERATED: dict[Path, str] = runpy.run_path(str(ROOT / "proto/generate_constants.py"))["generate"]()


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.name)
def test_a_generated_file_is_current(path: Path) -> None:
    assert path.read_text() == GENERATED[path], "run proto/generate_constants.py"
