"""Builds each package under test once. README.md describes the suite."""

import functools
from pathlib import Path

import pytest

pytest.register_assert_rewrite("fixtures")

from .playthrough import play_script  # noqa: E402
from .suite_game import SUITE, SuiteGame  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--package", type=Path, help="the folder of the conformance package to check")


def pytest_generate_tests(metafunc):
    if "package" not in metafunc.fixturenames:
        return
    given = metafunc.config.getoption("package", None)
    if given and not (given / "manifest.toml").is_file():
        pytest.exit(f"{given} has no manifest.toml; see {SUITE / 'README.md'}", returncode=2)
    packages = [given.resolve()] if given else [SUITE / name for name in ("cpp", "rust", "python")]
    metafunc.parametrize("package", packages, ids=[p.name for p in packages], scope="session")


@pytest.fixture(scope="session")
def earlier_game(tmp_path_factory):
    """The game with the earlier build of the package."""
    return SuiteGame.with_earlier_build(tmp_path_factory.mktemp("conformance"))


@pytest.fixture(scope="session")
def game_with(earlier_game, tmp_path_factory):
    @functools.cache
    def build(package):
        suite_game = earlier_game.clone(tmp_path_factory.mktemp("conformance"))
        suite_game.put_package(package)
        suite_game.add_scenes_and_options()
        suite_game.holm("build")
        return suite_game

    return build


@pytest.fixture(scope="session")
def suite_game(game_with, package):
    return game_with(package)


@pytest.fixture(scope="session")
def playthrough(suite_game):
    return play_script(suite_game)


@pytest.fixture(scope="session")
def reference(game_with):
    """The playthrough as the C++ plugin plays it."""
    return play_script(game_with(SUITE / "cpp"))


@pytest.fixture(scope="session")
def old_save(earlier_game):
    save = earlier_game.workspace / "old.save"
    earlier_game.run("--ticks", 2, "--save", save)
    return save
