"""States, required components, children, names and entity fields: docs/ecs.md."""

import json

from fixtures.fault_injection import Played, lab, write_plugin

MODES = """
    from enum import IntEnum

    @holm.enum(holm.u8)
    class Mode(IntEnum):
        title = 0
        loading = 1
        playing = 2

    @holm.resource
    class Game:
        mode: Mode

    @holm.component(attributes={"ends_with": "Game.mode=playing"})
    class InPlay:
        pass

    @holm.event
    class Hit:
        tick: int

    @holm.system(stage="input", writes=[Game, Hit])
    def steer(ctx):
        ctx.send(Hit(ctx.tick))
        if mode := {2: "loading", 4: "title", 6: "playing"}.get(ctx.tick):
            ctx.resource(Game)["mode"] = Mode[mode]

    @holm.system(when=[holm.OnEnter(Game, "mode", Mode.loading)], writes=[Game])
    def skip(ctx):
        ctx.resource(Game)["mode"] = Mode.playing

    @holm.on(Hit, when=[holm.InState(Game, "mode", Mode.playing)], reads=[InPlay], writes=[Tally])
    def play(ctx, hit):
        ctx.resource(Tally)["count"] += hit.tick
        print("hit", hit.tick, ctx.query(InPlay).count())

    @holm.system(when=[holm.OnEnter(Game, "mode", Mode.playing)], commands=True)
    def begin(ctx):
        if "KILLS" in os.environ and once("killed"):
            os.abort()
        ctx.commands.set_parent(ctx.commands.spawn(), ctx.commands.spawn(InPlay()))
        print("enter", ctx.tick)

    @holm.system(when=[holm.OnExit(Game, "mode", Mode.playing)], reads=[InPlay])
    def end(ctx):
        print("exit", ctx.tick, ctx.query(InPlay).count())
"""


def printed(played):
    return [line.removeprefix("[lab] ") for line in played.output.splitlines()]


def test_a_state_has_its_systems_entities_and_events(game):
    played = Played(lab(game, MODES), 8)
    assert printed(played) == ["enter 3", "hit 3 1", "hit 4 1", "exit 5 1", "enter 7", "hit 7 1"]
    assert len(played.entities) == 2
    assert Played(game, 8, env={"KILLS": ""}).hash == played.hash
    first = Played(game, 4, "--save", game.path / "slot")
    second = Played(game, 4, "--load", game.path / "slot")
    assert (printed(first) + printed(second), second.hash) == (printed(played), played.hash)


LINKS = """
    @holm.component
    class Mass:
        kg: int = 5

    @holm.component(attributes={"requires": "Mass"})
    class Body:
        pass

    @holm.component(attributes={"requires": "Body, transform.Name"})
    class Crate:
        pass

    @holm.component
    class Aim:
        at: holm.Entity = holm.field(attributes={"on_despawn": "clear"})
        last: holm.Entity

    @holm.component
    class Chase:
        whom: holm.Entity = holm.field(attributes={"on_despawn": "remove"})

    @holm.component
    class Tied:
        to: holm.Entity = holm.field(attributes={"on_despawn": "despawn"})

    @holm.resource
    class Focus:
        on: holm.Entity = holm.field(attributes={"on_despawn": "clear"})

    from deps.transform import Name, Search, find

    @holm.system(reads=[holm.Children, Name], commands=True, asks=[find])
    def play(ctx):
        def named(name, within=0):
            return ctx.ask(find, Search(name, within)).value.entity

        if ctx.tick == 0:
            print(named("twin"), named("twin", named("shelf")) == named("twin"), named("nobody"))
            ctx.commands.add(ctx.commands.spawn(Crate()), Mass(9))
            ctx.commands.despawn(named("victim"))
            ctx.commands.set_parent(named("a"), named("shelf"))
        if ctx.tick == 1:
            ctx.commands.despawn(named("b"))
            ctx.commands.remove(named("box"), Mass)
        children = ctx.get(holm.Children, named("shelf"))["entities"]
        print(*(ctx.get(Name, child)["text"] for child in children))
"""


def named(name, parent=None, **components):
    entry = {"components": {"Name": {"text": name}, **components}}
    return entry | ({"parent": parent} if parent else {}) | ({} if name == "twin" else {"id": name})


def test_required_components_children_names_and_dead_targets(game):
    game.add_package("lab", deps=["transform"])
    write_plugin(game, LINKS)
    game.configure(entities=[])
    chain = [named(f"link{n}", Tied={"to": f"link{n + 1}"}) for n in range(3)]
    entities = [
        named("twin"),
        named("shelf"),
        named("a", "shelf", Mass={}),
        named("b", "shelf"),
        named("twin", "shelf", Mass={}),
        named("victim"),
        named("box", Crate={}),
        named("hunter", Aim={"at": "victim", "last": "victim"}, Chase={"whom": "link0"}),
        *chain,
        named("link3", "victim"),
    ]
    scene = {"entities": entities, "resources": {"Focus": {"on": "link1"}}}
    game.write("scenes/start.json", json.dumps(scene))
    played = Played(game, 3, "--save", game.path / "slot")
    assert printed(played) == [f"{1 << 32} False 0", "a b twin", "b twin a", "twin a"]
    by_name = {each["transform.Name"]["text"]: each for each in played.entities}
    assert by_name.keys() == {"twin", "shelf", "a", "box", "hunter", ""}
    assert by_name[""].keys() == {"lab.Crate", "lab.Body", "lab.Mass", "transform.Name"}
    assert by_name[""]["lab.Mass"] == {"kg": 9}
    assert by_name["box"].keys() == {"lab.Crate", "lab.Body", "transform.Name"}
    assert by_name["hunter"].keys() == {"lab.Aim", "transform.Name"}
    assert by_name["hunter"]["lab.Aim"]["at"] is None
    assert played.resources["lab.Focus"] == {"on": None}

    loaded = Played(game, 1, "--load", game.path / "slot")
    assert (printed(loaded), loaded.hash) == (["twin a"], played.hash)


def test_a_wrong_rule_is_refused_with_its_cause(game):
    source = """
        @holm.component(attributes={"requires": "Talley"})
        class A:
            pass

        @holm.component(attributes={"ends_with": "Tally.count=many"})
        class B:
            pass

        @holm.component
        class C:
            to: holm.Entity = holm.field(attributes={"on_despawn": "null"})
    """
    errors = lab(game, source).holm("build", status=1).errors
    assert 'the attribute `requires` of lab.A is wrong: no type "lab.Talley"' in errors
    assert '`ends_with` of lab.B is wrong: the field has no value "many"' in errors
    assert '`on_despawn` of lab.C.to is wrong: write "clear", "remove" or "despawn"' in errors


MISTAKES = {
    'sail["aera"] += 1': 'lab.Sail has no field "aera"; did you mean "area"?',
    'sail[0]["z"]': 'lab.Sail has no field "z"; its fields are area, ropes, at',
    'ctx.resource(Tally)["cuont"] = 1': 'lab.Tally has no field "cuont"; did you mean "count"?',
    "sail.area": 'lab.Sail.area is reached by its name, as in sail["area"]',
    'sail["ropes"] += 0.5': "lab.Sail.ropes, which is int64 in each row: Cannot cast",
    'sail["at"] = [1, 2]': "lab.Sail.at, which is 3 x float32 in each row: could not broadcast",
    "sail * 2": "lab.Sail is a struct, so work on one of its fields: area, ropes, at",
    'ctx.resource(Tally)["count"] = 1': "lab.Tally.count is read-only",
    '{"a": 1}["b"]': "KeyError: 'b'",
}


def test_a_mistake_with_a_column_names_the_type_and_the_field(game):
    source = """
from typing import Annotated

@holm.component
class Sail:
    area: holm.f32
    ropes: int
    at: Annotated[list[holm.f32], holm.Length(3)]
"""
    source += "@holm.system(reads=[Tally], writes=[Sail])\ndef blow(ctx):\n"
    source += "    for sail in ctx.query(Sail):\n"
    for tick, line in enumerate(MISTAKES):
        source += f"        if ctx.tick == {tick} and once('{tick}'):\n            {line}\n"
    played = Played(lab(game, source, [{"components": {"Sail": {}}}]), len(MISTAKES))
    for message in MISTAKES.values():
        assert message in played.errors
