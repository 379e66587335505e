"""README.md, with its own commands and code."""

import os

from fixtures.games import HOLM, LENIENT_FAULTS, ROOT
from fixtures.snippets import snippets


def test_its_commands_make_a_game_that_runs(game):
    [commands] = snippets("readme-new-game")
    script = commands.replace("holm run --watch", "holm run --headless --ticks 5")
    script = script.replace("&& cd my-game", '&& cd my-game && echo "$FAULTS" >>game.toml')
    env = {"PATH": f"{HOLM.parent}:{os.environ['PATH']}", "FAULTS": LENIENT_FAULTS}
    game.launch("sh", "-ec", script, env=env, cwd=game.path).wait()
    assert (game.path / "my-game/plugins/wind/plugin.py").exists()


def test_its_python_plugin_pushes_what_its_cpp_plugin_declares(game):
    [wind] = snippets("readme-wind")
    motion = (ROOT / "tests/plugin-sdk/samples/motion.cpp").read_text()
    game.add_package("motion", {"motion.cpp": motion})
    game.add_package("wind", {"plugin.py": wind}, deps=["motion"])
    game.configure(entities=[{"components": {"Position": {}, "Velocity": {}}}])
    _, [body] = game.play(60)
    assert round(body["motion.Velocity"]["x"], 3) == 0.5
