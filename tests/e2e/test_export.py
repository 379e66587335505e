"""`holm export`."""

import json
import shutil

import pytest
from PIL import Image

from games import LENIENT_FAULTS, ROOT


def test_the_arena_plays_from_another_folder_as_it_does_at_home(built_game, tmp_path):
    arena = built_game("examples/arena")
    arena.write("game.toml", arena.read("game.toml") + LENIENT_FAULTS)
    arena.write("server.key", "secret")
    at_home, _ = arena.play(240, "--headless", "--input", arena.path / "demo.txt")
    arena.holm("export", tmp_path / "first", "--with", "demo.txt")
    shutil.rmtree(arena.path)
    away = (tmp_path / "first").rename(tmp_path / "some where else")

    names = {file.name for file in (away / "game").rglob("*")}
    assert not {name for name in names if name.endswith((".cpp", ".rs", ".key"))}
    spec = (away / "game/exported.pb").read_bytes()
    assert bytes(ROOT) not in spec and bytes(tmp_path) not in spec

    flags = ["--headless", "--ticks", 240, "--input", "game/demo.txt", "--screenshot", "end.png"]
    no_tools = {"CXX": "false", "HOLM_PYTHON": "false"}
    played = arena.launch(away / "play", *flags, "--report", "-", cwd=away, env=no_tools).wait()
    assert json.loads(played.output[played.output.index("{\n") :])["hash"] == at_home["hash"]
    assert "no such file" not in played.output + played.errors
    assert len(Image.open(away / "end.png").getcolors(1 << 24)) > 1000

    refused = arena.launch(away / "play", "--serve", 0).wait(1)
    assert 'these flags need the package "net"' in refused.errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("full", "full exists already"),
        ("out --with nothing.txt", "is not in the game's folder"),
        ("out --with ../game/../..", "is not in the game's folder"),
        ("full/out --with full", "would hold the export itself"),
    ],
)
def test_an_export_overwrites_nothing_and_takes_only_the_games_files(game, arguments, message):
    game.configure(plugins=[])
    game.write("full/precious.txt", "mine")
    assert message in game.holm("export", *arguments.split(), status=1, cwd=game.path).errors
    assert [file.name for file in (game.path / "full").iterdir()] == ["precious.txt"]
    assert not (game.path / "out").exists()
