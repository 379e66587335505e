import re

from PIL import Image

from fixtures.games import LENIENT_FAULTS
from fixtures.scenes import mask_of, pixels_of


def test_it_is_the_same_game_whatever_runs_side_by_side_and_has_a_picture(game):
    game.copy("examples/swarm")
    game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)
    flags = ("run", "--headless", "--ticks", 120, "--report", "-")
    alone = game.holm(*flags, "--jobs", 1)
    together = game.holm(*flags, "--jobs", 4, "--screenshot", game.path / "sky.png")
    assert re.search(r"2 s: 100000 birds, [1-9]\d* catches", alone.output)
    assert "warning" not in alone.errors
    [first], [second] = (re.findall(r'"hash": "\w+"', each.output) for each in (alone, together))
    assert first == second

    seen = pixels_of(Image.open(game.path / "sky.png"))
    assert 0.05 < (seen[:, :, 2] > 0.4).mean() < 0.6
    assert mask_of(seen, [1, 0.3, 0.2]).sum() > 100
