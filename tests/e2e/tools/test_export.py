"""`holm export`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from fixtures.content_game import make_content_game
from fixtures.games import LENIENT_FAULTS, ROOT, files_of
from fixtures.package_sources import register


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
    clock = Image.open(away / "end.png").convert("RGB").crop((590, 15, 690, 60))
    assert any(color == (255, 255, 255) for _, color in clock.getcolors(1 << 24)), "no text"
    assert "libpangoft2" in (away / "runtime/common-libraries").read_text()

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


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("data/items.json", '[{"id": "a", "made_of": "b"}]', 'no "b" in items'),
        ("data/spells.json", '[{"id": "a", "mana": 1, "manna": 2}]', 'unknown field "manna"'),
        ("schemas/spell.json", "{}", "nothing reads this file"),
        (
            "scenes/two.json",
            '{"entities": [{"components": {"Sonud": {}}}]}',
            'no component "Sonud"',
        ),
        ("prefabs/a.json", '{"entities": [{"components": {"Sound": {"file": "a"}}}]}', "no asset"),
    ],
)
def test_a_typo_that_a_run_only_warns_of_stops_an_export(game, file, text, message):
    make_content_game(game).configure(plugins=["audio"])
    game.write("schemas/spells.schema.json", '{"properties": {"mana": {"type": "number"}}}')
    game.write(file, text)
    errors = game.holm("export", game.path / "../out", status=1).errors
    assert f"{file}:1: " in errors and message in errors
    assert not list(game.path.parent.glob("*out*"))


def test_an_export_must_start_and_keeps_nothing_of_that_start(game):
    source = """
        import pathlib, holm

        @holm.start
        def read(ctx: holm.Context) -> None:
            pathlib.Path("data/levels.json").write_text(pathlib.Path("levels.txt").read_text())
    """
    game.add_package("reader", {"plugin.py": source})
    game.configure()
    game.write("levels.txt", "[1]")
    game.write("data/levels.json", "[]")
    errors = game.holm("export", game.path / "../out", status=1).errors
    assert "levels.txt" in errors and "add that with --with PATH" in errors
    game.holm("export", game.path / "../out", "--with", "levels.txt")
    assert game.read("../out/game/data/levels.json") == game.read("data/levels.json") == "[]"


def test_the_exported_command_knows_its_game_and_changes_nothing_in_it(game, make_game):
    # Its author cannot mend this scene, so it stops no export.
    register(game, "kit", "1.2.0", {"scenes/old.json": "{", "plugin.py": "import holm"})
    make_content_game(game).configure(plugins=["kit"])
    plan = game.holm("plan", "--json").json()
    out = make_game("out")
    game.holm("export", out.path)
    shutil.rmtree(game.path)
    shutil.rmtree(game.path.parent / "data")

    def holm(*arguments, status=0):
        command = [out.path / "runtime/bin/holm", "-C", out.path / "game", *arguments]
        return out.launch(*command, env={"CXX": "false"}).wait(status)

    before = files_of(out)
    assert holm("plan", "--json").json()["systems"] == plan["systems"]
    assert "kit 1.2.0" in holm("tree").output
    assert holm("check").output == "No faults; 1 record in 2 collections\n"
    for command in ["install", "update", "rename items rope cord", "export o", "new --plugin a"]:
        assert "is an exported game" in holm(*command.split(), status=1).errors
    assert files_of(out) == before
    out.write("game/data/items.json", '[{"id": "rope", "made_of": "rpoe"}]')
    assert 'no "rpoe" in items' in holm("check", status=1).output


def test_audio_needs_only_common_libraries_and_takes_the_players_newer_ones(game, tmp_path):
    game.configure(plugins=["audio"])
    out = tmp_path / "out"
    game.holm("export", out)
    files = [*out.glob("runtime/lib*/*"), *out.glob("builds/*/files/*")]
    headers = subprocess.run(["readelf", "--dynamic", *files], capture_output=True, text=True)
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", headers.stdout))
    left = {name.partition(".so")[0] for name in needed - {file.name for file in files}}
    of_c = {"libc", "libm", "libdl", "librt", "libpthread", "libstdc++", "libgcc_s"}
    of_sound = {"libasound", "libpulse", "libdbus-1"}
    assert {name for name in left if not name.startswith("ld-linux")} <= of_c | of_sound

    [flac] = out.glob("runtime/lib/libFLAC.so.*")
    theirs = tmp_path / "their libraries"
    theirs.mkdir()
    for ending, is_used in [(".999", True), (".0", False)]:
        copy = Path(shutil.copy(flac, theirs / (flac.name + ending)))
        (theirs / flac.name).unlink(missing_ok=True)
        (theirs / flac.name).symlink_to(copy)
        playing = game.launch(out / "play", "--headless", env={"LD_LIBRARY_PATH": str(theirs)})
        playing.wait_until((out / f"game/build/running/{playing.process.pid}").exists)
        holm = [out / "runtime/bin/holm", "-C", out / "game"]
        pid = game.launch(*holm, "status", "--json").wait().json()["plugins"]["audio"]["pid"]
        assert str(copy if is_used else flac) in Path(f"/proc/{pid}/maps").read_text()
        game.launch(*holm, "stop").wait()
        playing.wait()
