"""`holm test` itself. Each SDK's tests cover its harness."""

import re

import pytest

TEST = "tests/test_walk.py"


@pytest.fixture
def pair(game):
    game.configure()
    for name in ("first", "second"):
        game.holm("new", "--plugin", name, "--lang", "python")
    return game


def test_a_failure_fails_the_command_and_stops_no_other_package(pair):
    pair.replace("plugins/first/plugin.py", "+=", "-=")
    output = pair.holm("test", status=1).output
    assert output.endswith("first: FAILED, its tests ended with exit status 1\nsecond: passed\n")


def test_only_the_package_and_its_dependencies_run(pair):
    pair.holm("new", "--plugin", "third", "--lang", "python")
    pair.replace("plugins/second/manifest.toml", "[deps]", '[deps]\nfirst = "*"')
    for name in ("first", "second", "third"):
        pair.replace(f"plugins/{name}/plugin.py", "a walker sets out", f"{name} sets out")
    output = pair.holm("test", "second", "--", "-s").output
    assert sorted(re.findall(r"(\w+) sets out", output)) == ["first", "second"]
    assert output.endswith("\nsecond: passed\n")


def test_testing_nothing_is_no_success(pair):
    assert 'did you mean "first"' in pair.holm("test", "frist", status=1).errors
    for name in ("first", "second"):
        (pair.path / "plugins" / name / TEST).unlink()
    assert "first: FAILED, it has no tests" in pair.holm("test", "first", status=1).output
    assert "no package has tests" in pair.holm("test", status=1).errors
