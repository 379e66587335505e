import subprocess

import pytest

from fixtures.games import ROOT


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installed Holm, which has been moved since."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", ROOT / "build", "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "prefix")
