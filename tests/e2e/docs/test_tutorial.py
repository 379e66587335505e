"""docs/tutorial.md, with its own code."""

import os
import signal

from holm import control

from fixtures.games import LENIENT_FAULTS
from fixtures.snippets import snippets


def test_the_tutorial_can_be_followed(game):
    manifest, plugin, field, use = snippets("tutorial")
    game.holm("new", game.path)
    game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)
    run = game.start("--headless", "--watch")
    game.holm("new", "--plugin", "balloons", "--lang", "python")
    run.wait_for_text("a walker sets out")

    game.write("plugins/balloons/manifest.toml", manifest)
    game.write("plugins/balloons/plugin.py", plugin)
    with control.attach(game.path) as world:
        run.wait_until(lambda: "balloons.Balloon" in world.types() and len(world.query("Balloon")))
        world.pause()
        before = world.query("Balloon", "Transform")

        game.write("plugins/balloons/plugin.py", plugin.replace("= 1.0\n", f"= 1.0\n{field}") + use)
        run.wait_until(lambda: "drift" in world.query("Balloon")["Balloon"].dtype.names)
        world.step()
        os.kill(world.status().plugins["balloons"].pid, signal.SIGKILL)
        world.step()
        after = world.query("Balloon", "Transform")
    moved = after["Transform"]["position"][0] - before["Transform"]["position"][0]
    assert (moved * 30).round(3).tolist() == [0.5, 1, 0]
