"""Builds each package under test once. README.md describes the suite."""

import functools
from pathlib import Path

import pytest

pytest.register_assert_rewrite("games")

from .arena import SUITE, Arena  # noqa: E402
from .tour import play_tour  # noqa: E402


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
def past(tmp_path_factory):
    """The game with the earlier build of the package."""
    return Arena.of_the_past(tmp_path_factory.mktemp("conformance"))


@pytest.fixture(scope="session")
def arena_of(past, tmp_path_factory):
    @functools.cache
    def build(package):
        arena = past.clone(tmp_path_factory.mktemp("conformance"))
        arena.put_package(package)
        arena.furnish()
        arena.holm("build")
        return arena

    return build


@pytest.fixture(scope="session")
def arena(arena_of, package):
    return arena_of(package)


@pytest.fixture(scope="session")
def tour(arena):
    return play_tour(arena)


@pytest.fixture(scope="session")
def reference(arena_of):
    """The tour as the C++ plugin plays it."""
    return play_tour(arena_of(SUITE / "cpp"))
