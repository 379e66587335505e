"""A game that saves, lists and loads by itself: docs/saves.md."""

import os

import pytest

from fixtures.fault_injection import Played, lab, write_plugin

CHECKPOINTS = """
    @holm.event
    class Order:
        verb: str
        path: str

    @holm.component
    class Pebble:
        size: holm.f64
        name: str

    steps = 0

    @holm.save
    def save(ctx):
        return str(steps)

    @holm.load
    def load(ctx, state: str):
        global steps
        steps = int(state)
        if state == os.environ.get("UNREADABLE"):
            raise ValueError("cannot read this")

    @holm.system(writes=[Tally])
    def count(ctx):
        global steps
        steps += 1
        ctx.resource(Tally)["count"] = steps

    @holm.system(reads=[Pebble], commands=True)
    def drop(ctx):
        ctx.commands.spawn(Pebble(ctx.rng().unit(), f"at {ctx.tick}"))
        if ctx.tick % 3 == 2:
            ctx.commands.despawn(ctx.query(Pebble).entities()[0])

    @holm.on(Order, stage="cleanup")
    def obey(ctx, order):
        getattr(ctx, order.verb)(order.path)

    @holm.on(holm.LoadOutcome)
    def loaded(ctx, outcome):
        print("loaded", ctx.tick, outcome.loaded, outcome.reason)

    @holm.on(holm.SaveOutcome)
    def saved(ctx, outcome):
        print("saved", outcome.saved, outcome.reason)

    @holm.on(holm.SaveList)
    def listed(ctx, found):
        print("listed", [(save.path, save.tick, bool(save.reason)) for save in found.saves])
"""


def script(game, *orders):
    lines = [f'{at} send Order {{"verb": "{verb}", "path": "{path}"}}' for at, verb, path in orders]
    return "--input", game.write("script", "\n".join(lines))


@pytest.fixture
def folder(game, tmp_path):
    lab(game, CHECKPOINTS)
    return tmp_path / "data/test"


def test_a_loaded_game_goes_on_as_the_saved_one_did_and_its_recording_needs_no_file(game, folder):
    plain = Played(game, 15)
    orders = script(game, (4, "save", "user:a/b.save"), (9, "load", "user://a/./b.save"))
    played = Played(game, 20, *orders, "--record", game.path / "rec")
    assert (played.hash, played.status["tick"], played.count) == (plain.hash, 15, 15)
    assert "loaded 5 True" in played.output
    assert played.plugin["restarts"] == 0
    assert Played(game, 10, "--load", "user:a/b.save").hash == plain.hash

    (folder / "a/b.save").unlink()
    replayed = Played(game, 20, "--input", game.path / "rec")
    assert (replayed.hash, replayed.output) == (played.hash, played.output)
    assert not (folder / "a/b.save").exists()


def test_a_save_that_cannot_be_loaded_changes_nothing(game, folder):
    Played(game, 3, "--save", "user:hook.save")
    good = (folder / "hook.save").read_bytes()
    (folder / "short.save").write_bytes(good[:-9])
    (folder / "bit.save").write_bytes(good[:-20] + bytes([good[-20] ^ 1]) + good[-19:])
    (folder / "text.save").write_text("hello")
    (folder.parent / "outside.save").write_bytes(good)
    causes = {
        "user:short.save": "cut short",
        "user:bit.save": "damaged",
        "user:text.save": "not a Holm save",
        "user:none.save": "No such file",
        "user:": "Is a directory",
        "user:a/../../outside.save": "out of the user's folder",
        "user:hook.save": "lab keeps failing",
    }
    orders = script(game, *((4 + at, "load", path) for at, path in enumerate(causes)))
    played = Played(game, 14, *orders, "--record", game.path / "rec", env={"UNREADABLE": "3"})
    heard = played.output.splitlines()
    for at, (line, (path, cause)) in enumerate(zip(heard, causes.items(), strict=True)):
        assert line.startswith(f"[lab] loaded {5 + at} False cannot load {path}: ")
        assert cause in line
    assert played.hash == Played(game, 14).hash
    assert (
        Played(game, 14, "--input", game.path / "rec", env={"UNREADABLE": "3"}).hash == played.hash
    )


def test_saves_are_listed_and_none_leaves_the_users_folder(game, tmp_path):
    lab(game, CHECKPOINTS)
    home = {"XDG_DATA_HOME": "relative", "HOME": str(tmp_path / "home")}
    game.holm("build")
    folder = tmp_path / "home/.local/share/test"
    folder.mkdir(parents=True)
    for name in ("broken.save", "notes.txt"):
        (folder / name).write_text("hello")
        os.utime(folder / name, (1, 1))
    orders = [(1, "save", "user:one"), (2, "save", "user:../two"), (3, "list_saves", "user:")]
    played = Played(
        game, 6, *script(game, *orders, (4, "list_saves", "user:..")), env=home, status=1
    )
    assert played.output.splitlines()[1:] == [
        "[lab] saved False cannot write user:../two: it leads out of the user's folder",
        "[lab] listed [('user:one', 2, False), ('user:broken.save', 0, True)]",
        "[lab] listed []",
    ]
    assert [each.name for each in folder.parent.iterdir()] == ["test"]


def test_a_load_keeps_the_data_of_an_absent_package_and_refuses_to_lose_a_field(game, folder):
    write_plugin(game, "", name="extra")
    Played(game, 3, "--save", "user:old.save")
    game.configure(plugins=["plugins/lab"])
    orders = script(game, (0, "load", "user:old.save"))
    played = Played(game, 3, *orders)
    assert "the package extra" in played.errors
    assert played.hash == Played(game, 2, "--load", "user:old.save").hash

    game.replace("plugins/lab/plugin.py", "name: str", "title: str")
    assert "False cannot load user:old.save: lab.Pebble.name" in Played(game, 3, *orders).output
