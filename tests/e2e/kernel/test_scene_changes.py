"""ctx.change_scene: docs/scenes.md."""

import json

import pytest

from fixtures.fault_injection import Played, write_plugin

DOORS = """
    from deps.core import Keep

    @holm.component
    class Thing:
        name: str

    @holm.resource
    class Weather:
        rain: int

    @holm.start
    def pack(ctx):
        ctx.commands.spawn(Thing("bag"), Keep())

    @holm.system(writes=[Tally])
    def door(ctx):
        ctx.resource(Tally)["count"] += 1
        if ctx.tick in (2, 8, 9, 10) and "KILLS" in os.environ and once(f"killed {ctx.tick}"):
            os.abort()
        if ctx.tick == 0:
            ctx.change_scene("scenes/levle2.json")
        if 2 <= ctx.tick <= 8:
            ctx.change_scene("scenes/level2.json", fade=0.1)

    @holm.system(reads=[holm.SceneChanging, holm.SceneOutcome])
    def tell(ctx):
        for fade in ctx.each_event(holm.SceneChanging):
            print(ctx.tick, "fading")
        for end in ctx.each_event(holm.SceneOutcome):
            print(ctx.tick, end.changed, end.reason)
"""


def thing(name, parent=None, **others):
    entry = {"id": name, "components": {"Thing": {"name": name}, **others}}
    return entry | ({"parent": parent} if parent else {})


@pytest.fixture
def doors(game):
    write_plugin(game, DOORS)
    things = [thing("lift"), thing("hero", "lift", Keep={}), thing("hat", "hero")]
    game.configure(entities=[*things, thing("rope", "lift")], plugins=["plugins/*", "player"])
    level = {"resources": {"Weather": {"rain": 3}}, "entities": [thing("cave")]}
    game.write("scenes/level2.json", json.dumps(level))
    return game


def test_a_change_keeps_what_has_the_tag_and_is_exact(doors):
    played = Played(doors, 12, "--record", doors.path / "rec")
    assert played.output.splitlines() == [
        '[lab] 1 False the game has no such scene; did you mean "scenes/level2.json"?',
        "[lab] 3 fading",
        "[lab] 9 True ",
    ]
    world = json.loads(doors.read("dump.json"))["entities"]
    names = {each["id"]: each["components"].get("lab.Thing", {}).get("name") for each in world}
    parents = {names[each["id"]]: names.get(each.get("parent")) for each in world}
    assert parents == {"hero": None, "hat": "hero", "bag": None, "cave": None, None: None}
    assert (played.count, played.resources["lab.Weather"]) == (12, {"rain": 3})
    [player] = played.resources["player.Roster"]["players"]
    assert (player["number"], names[player["entity"]]) == (1, None)

    killed = Played(doors, 12, env={"KILLS": ""})
    assert (killed.hash, killed.plugin["restarts"]) == (played.hash, 4)
    assert Played(doors, 12, "--input", doors.path / "rec").hash == played.hash

    Played(doors, 5, "--save", doors.path / "fading")
    loaded = Played(doors, 7, "--load", doors.path / "fading")
    assert (loaded.hash, loaded.output) == (played.hash, "[lab] 9 True \n")
