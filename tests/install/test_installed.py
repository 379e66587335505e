"""The short form of ./dev test install.

CI may lack the user namespaces with which thorough.py hides the checkout, so this looks for the
checkout's path in what the installed Holm loads and compiles.
"""

import json
import os

import pytest

from fixtures.games import ROOT, Game

CHECKOUT = f"{ROOT}/"


@pytest.fixture
def game(tmp_path):
    """Its environment has a cache of its own, and no variable that leads to the checkout."""
    game = Game(tmp_path / "game", {"PATH": os.environ["PATH"], "HOME": str(tmp_path)})
    yield game
    game.close()


def test_it_builds_and_plays_a_game_with_nothing_of_the_checkout(prefix, game, tmp_path):
    def run(*command):
        return game.launch(*command, cwd=game.path).wait().output

    game.copy("tests/install/user", "user")
    run("cmake", "-S", "user", "-B", "user/build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("ninja", "-C", "user/build")
    assert run("user/build/alone") == "3 entities\n"

    # Of the shipped packages, `content` needs the most of libs/.
    game.add_package("greeter", manifest=f'run = ["{game.path}/user/build/plugin"]')
    game.configure(plugins=["content", "greeter"])
    assert "hello" in run(prefix / "bin/holm", "run", "--ticks", 1)

    packages = json.loads(run(prefix / "bin/holm", "build", "--json"))["packages"]
    assert packages["content"]["folder"].startswith(f"{tmp_path}/.cache/holm/")
    [commands] = tmp_path.glob(".cache/holm/work/content/cmake/*/compile_commands.json")
    assert CHECKOUT not in commands.read_text()
    assert CHECKOUT not in run("ldd", *(prefix / "lib/holm/bin").iterdir())
    assert (prefix / "lib/holm/share/holm/editor/index.html").exists()
