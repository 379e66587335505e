"""Fixtures for tests that use Holm as its users do. fixtures/ has what they return.

The folders mirror the source, apart from games/, which has the games and packages that tests play.

Shipped packages, Rust's target folder and Python's environments lie in the engine's build folder,
so all tests share them. A game's own C++ goes through ccache.
"""

import fcntl
import os
import shutil

import pytest

pytest.register_assert_rewrite("fixtures")

from fixtures.desktop import Desktop  # noqa: E402
from fixtures.editors import PAGE_TIMEOUT, Editor, chromium  # noqa: E402
from fixtures.games import ROOT, Game  # noqa: E402
from fixtures.scenes import SceneRunner  # noqa: E402


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """A temporary folder that all of pytest's workers share."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def environment(shared_folder):
    # No test opens a window or makes a sound where a person is.
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    return os.environ | {
        "ALSOFT_DRIVERS": "null",
        "CXX": "ccache " + os.environ.get("CXX", "c++"),
        "CCACHE_BASEDIR": str(shared_folder),
        "CCACHE_NOHASHDIR": "1",
        "XDG_DATA_HOME": str(shared_folder / "data"),
    }


@pytest.fixture
def games_environment(monkeypatch, environment):
    """For games that holm.control starts, which inherit the test's own environment."""
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def make_game(tmp_path, environment):
    """make_game(NAME) gives an empty folder. The games of one test share a package registry."""
    games = []

    def make(name="game"):
        games.append(Game(tmp_path / name, environment | {"XDG_DATA_HOME": str(tmp_path / "data")}))
        return games[-1]

    yield make
    for each in games:
        each.close()


@pytest.fixture
def game(make_game):
    return make_game()


@pytest.fixture
def runner(game):
    """The game, for scenes of the shipped packages. Vulkan's validation layer must find nothing."""
    runner = SceneRunner(game)
    yield runner
    runner.close()


@pytest.fixture
def desktop(runner):
    desktop = Desktop(runner)
    yield desktop
    runner.close()
    desktop.server.process.terminate()
    desktop.server.wait(None)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A tab, in which no script may throw."""
    page = browser.new_page(viewport={"width": 1280, "height": 760})
    page.set_default_timeout(PAGE_TIMEOUT)
    thrown = []
    page.on("pageerror", lambda error: thrown.append(error.message))
    yield page
    page.close()
    assert thrown == []


@pytest.fixture
def village_editor(game):
    game.copy("examples/village")
    return Editor(game)


@pytest.fixture
def built_game(make_game, shared_folder, environment):
    """Gives a test its own copy of a game that is built once for all tests.

    built_game("examples/shop") takes a folder of the repository. built_game(KEY, fill) has
    `fill(game)` write the files.
    """

    def copy(key, fill=None):
        original = shared_folder / "built" / key
        original.mkdir(parents=True, exist_ok=True)
        with original.with_name(original.name + ".lock").open("a+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if os.fstat(lock.fileno()).st_size == 0:
                first = Game(original, environment)
                try:
                    fill(first) if fill else first.copy(ROOT / key)
                    first.holm("build")
                finally:
                    first.close()
                lock.write("built")
        own = make_game(original.name)
        shutil.copytree(original, own.path, symlinks=True, dirs_exist_ok=True)
        return own

    return copy
