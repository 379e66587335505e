"""A name without its package prefers the game's own packages to shipped ones."""

import json

import pytest

from fixtures.content_game import problems
from fixtures.package_sources import register

MINE = """
    import holm

    @holm.component
    class Transform:
        mine: holm.i32 = 0

    @holm.component
    class Sound:
        file: str

    @holm.component
    class Parent:
        pass

    @holm.event
    class Play:
        mine: holm.i32 = 0

    @holm.on(Play, commands=True)
    def hear(ctx: holm.Context, play: Play) -> None:
        ctx.commands.spawn(Transform(play.mine))

    @holm.manual(commands=True)
    def choose(ctx: holm.Context) -> None:
        ctx.commands.spawn(Transform(99))
"""


def scene(**components):
    return json.dumps({"entities": [{"components": components}]})


@pytest.fixture
def mine(game):
    """Its types and its manual system have the names of shipped ones."""
    game.add_package("mine", {"plugin.py": MINE})
    entity = {"components": {"Transform": {"mine": 1}, "Parent": {}, "transform.Transform": {}}}
    game.configure(entities=[entity], plugins=["audio", "content", "plugins/*"])
    return game


def test_in_scenes_commands_and_input_scripts(mine):
    script = mine.write("play.txt", '0 send Play {"mine": 7}\n0 call choose\n')
    running = mine.start("--paused", "--headless", "--input", script)
    running.holm("set", "0v1", "Transform.mine", 2)
    assert running.query("Transform", "Parent") == [
        {"mine.Transform": {"mine": 2}, "mine.Parent": {}}
    ]
    running.holm("step", 2)
    running.holm("call", "choose")
    found = [each["mine.Transform"]["mine"] for each in running.query("Transform")]
    assert sorted(found) == [2, 7, 99, 99]


def test_two_of_the_games_own_are_ambiguous_but_each_sees_its_own(mine):
    mine.add_package("other", {"plugin.py": MINE, "prefabs/it.json": scene(Transform={})})
    assert problems(mine)[-1].endswith('write one of "mine.Transform" and "other.Transform"')
    mine.configure(entities=[{"prefab": "it"}], plugins=["audio", "plugins/*"])
    assert mine.play(0, "--headless")[1] == [{"other.Transform": {"mine": 0}}]


def test_the_games_types_do_not_change_the_scenes_of_a_package_from_elsewhere(mine):
    register(mine, "props", "1.0.0", {"prefabs/crate.json": scene(Transform={})}, transform="*")
    mine.configure(entities=[{"prefab": "crate"}], plugins=["props", "plugins/*"])
    assert list(mine.play(0, "--headless")[1][0]) == ["transform.Transform"]


def test_a_rule_for_a_shipped_type_passes_over_the_games_own(mine):
    mine.write("prefabs/a.json", scene(Sound={"file": "no asset"}))
    mine.write("prefabs/b.json", scene(**{"audio.Sound": {"file": "gone.wav"}}))
    [found] = problems(mine)
    assert found.startswith('prefabs/b.json:1: no asset "gone.wav"')
