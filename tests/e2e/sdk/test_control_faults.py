"""What holm.control raises in place of going on as if all were well: docs/control.md."""

import io
import os
import re

import pytest
from holm import control

pytestmark = pytest.mark.usefixtures("games_environment")

PLUGIN = """
    import enum
    import holm

    @holm.enum(holm.u8)
    class Mood(enum.IntEnum):
        calm = 0
        wild = 1

    @holm.component
    class Goat:
        age: holm.i32 = 0
        mood: Mood = Mood.calm
        friends: list[holm.Entity] = ()
        shorn: bool = False

    @holm.resource
    class Trouble:
        ticks: holm.i32 = 0

    @holm.component
    class Health:
        wool: holm.i32 = 3

    @holm.start
    def begin(ctx: holm.Context) -> None:
        ctx.commands.spawn(Goat(), Health())

    @holm.system(reads=[Trouble], writes=[Goat])
    def grow(ctx: holm.Context) -> None:
        if ctx.tick < ctx.resource(Trouble)["ticks"]:
            raise RuntimeError("the goat has bolted")
        for goats in ctx.query(Goat):
            goats["age"] += 1

    @holm.manual()
    def butt(ctx: holm.Context) -> None:
        raise RuntimeError("it butts")
"""


@pytest.fixture
def farm(built_game):
    def fill(game):
        game.add_package("farm", {"plugin.py": PLUGIN})
        game.configure(plugins=["plugins/*", "input"])

    return built_game("control-farm", fill)


def ages(client):
    return client.query("Goat")["Goat"]["age"].tolist()


def test_a_skipped_run_raises_once_with_its_cause(farm):
    with control.start(farm.path) as client:
        client.set(None, "Trouble", {"ticks": 1})
        with pytest.raises(control.RunSkipped, match=r"farm\.grow at tick 0"):
            client.step(2)
        assert (client.step(), ages(client)) == (3, [2])
        with pytest.raises(control.GameError, match=r"farm\.butt failed"):
            client.call("butt")
        client.step()
        with control.attach(farm.path) as latecomer:
            latecomer.step()


def test_a_quarantine_raises_until_it_is_lifted_which_a_reset_does(farm):
    with control.start(farm.path, strict=False) as client:
        client.set(None, "Trouble", {"ticks": 99})
        client.step(5)
        client.strict = True
        for _ in range(2):
            with pytest.raises(control.Quarantined, match="farm is quarantined"):
                client.step()
        client.reset()
        client.step(2)
        assert ages(client) == [2]


def test_closing_raises_if_a_file_is_not_written(farm):
    (folder := farm.path / "gone").mkdir()
    client = control.start(farm.path, flags=["--report", folder / "report.json"])
    folder.rmdir()
    folder.write_text("a file in the folder's place")
    with pytest.raises(control.GameError, match="exit status 1"):
        client.close()
    client.close()


def test_output_may_be_a_path(farm, game):
    with control.start(farm.path, output=os.devnull) as client:
        assert client.step() == 1
    game.configure(plugins=["nothing"])
    with pytest.raises(control.GameError, match="did not start"):
        control.start(game.path, output=game.path / "log")
    assert 'no package "nothing"' in game.read("log")
    with pytest.raises(TypeError, match="output is a path"):
        control.start(game.path, output=io.StringIO())


def test_a_wrong_value_is_named_and_changes_nothing(farm):
    with control.start(farm.path) as client:
        [goat] = client.query("Goat").entities.tolist()
        before = client.status().hash
        for entity, fields, words in [
            (goat, {"age": 1, "mood": 7}, "farm.Goat.mood: 7 is none of calm, wild"),
            (goat, {"age": "old"}, "farm.Goat.age: 'old' is no i32"),
            (goat, {"age": 1.5}, "farm.Goat.age"),
            (goat, {"shorn": [1, 2]}, "farm.Goat.shorn"),
            (goat, 5, "5 is no dict"),
            (goat, {0: 5}, 'no field "0"'),
            ("goat", {"age": 1}, "is no entity"),
            (-1, {"age": 1}, "is no entity"),
        ]:
            with pytest.raises(control.WrongValue, match=re.escape(words)):
                client.set(entity, "Goat", fields)
        with pytest.raises(control.Refused, match=r"friends\.1: there is no entity"):
            client.set(goat, "Goat", {"age": 1, "friends": [goat, goat + 2**32]})
        with pytest.raises(control.WrongValue, match="move_x"):
            client.set_input(move_x=float("nan"))
        assert client.status().hash == before
        client.set(goat, "Goat", {"friends": [goat, 0], "mood": "wild"})


def test_an_action_that_is_misspelt_before_the_first_tick_raises_after_it(farm):
    with control.start(farm.path) as client:
        client.set_input(jmup=1, move_x=1)
        with pytest.raises(control.GameError, match='did you mean "jump"'):
            client.step()
        client.step()


def test_a_short_name_means_the_games_own_type(farm):
    farm.write("build/own-packages", "farm\n")
    with control.start(farm.path) as client:
        [goat] = client.query("Health").entities
        client.set(goat, "Health", {"wool": 4})
        assert client.query("Health")["Health"]["wool"].tolist() == [4]
        assert len(client.query("Health", "player.Health")["Health"]["wool"]) == 0
