"""Platforms, and bodies in hierarchies: docs/space.md."""

import math

import numpy as np
import pytest
from pytest import approx

from fixtures.physics import GROUND, Stage, crate, platform, walker
from fixtures.scenes import at


@pytest.mark.parametrize("velocity", [[1.5, 0, 0], [0, 12, 0], [0, -0.5, 1]])
def test_a_ship_carries_what_is_on_it_and_on_its_deck(runner, velocity):
    stage = Stage(
        runner,
        {
            "ship": at(y=-0.5) | platform([20, 1, 8]),
            ("deck", "ship"): at(0, 3.25, -2) | {"Collider": {"size": [20, 0.5, 4]}},
            "crate": at(0, 0.5, 2) | crate(damping=0),
            ("cargo", "ship"): at(0, 4, -2) | crate(damping=0),
            "sailor": at(0.95, 0, 2) | walker(),
            ("mate", "ship"): at(5, 3.5, -2) | walker(),
        },
    )
    stage.step(90)  # The crates sleep.
    stage.set("ship", "Body", velocity=velocity)
    stage.step(180)
    way = 3 * np.array(velocity)
    assert stage.position("sailor") == approx(np.add(way, [0.95, 0, 2]), abs=0.003)
    assert stage.position("mate") == approx(np.add(way, [5, 3, -2]), abs=0.003)
    assert stage.get("mate", "Character")["ground"] == stage.ids["deck"]
    # They slip until friction has brought them up to speed.
    assert stage.position("crate") == approx(np.add(way, [0, 0.5, 2]), abs=0.3)
    assert stage.position("cargo") == approx(np.add(way, [0, 3.5, -2]), abs=0.3)
    assert stage.get("crate", "Body")["velocity"] == approx(velocity, abs=0.01)


@pytest.mark.parametrize("velocity", [[3, 0, 0], [0, -8, 1], [0, 30, 0]])
def test_a_character_rides_from_its_first_tick(runner, velocity):
    stage = Stage(
        runner,
        {"lift": at(y=-0.1) | platform([4, 0.2, 4], velocity=velocity), "rider": at() | walker()},
    )
    for seconds in (0.1, 0.2):
        stage.step(6)
        assert stage.position("rider") == approx(seconds * np.array(velocity), abs=0.002)


def test_a_turntable_carries_its_load_round_with_no_drift(runner):
    stage = Stage(
        runner,
        {
            "table": at(100, -0.5) | platform([12, 1, 12], spin=[0, 30, 0]),
            "rider": at(104) | walker(),
            "crate": at(98, 0.5) | crate(damping=0),
        },
    )
    stage.step(2 * 720)
    assert stage.position("rider") == approx([104, 0, 0], abs=0.01)
    assert math.dist(stage.position("crate"), [100, 0.5, 0]) == approx(2, abs=0.15)
    assert stage.position("crate")[2] == approx(0, abs=0.3)


@pytest.mark.parametrize("velocity", [[6, 0, 0], [0, 10, 0]])
def test_a_character_who_jumps_on_a_platform_lands_where_it_stood(runner, velocity):
    stage = Stage(runner, {"raft": at(y=-0.5) | platform([4, 1, 4]), "rider": at() | walker()})
    stage.step(2)
    stage.set("raft", "Body", velocity=velocity)
    stage.step(5)
    stage.set("rider", "Character", velocity=[0, 7, 0])

    def offset():
        return np.subtract(stage.position("rider"), stage.position("raft"))

    stage.step(21)
    assert offset() == approx([0, 0.5 + 7**2 / (4 * 9.8), 0], abs=0.1)
    stage.step(30)
    assert offset() == approx([0, 0.5, 0], abs=0.01)
    assert stage.get("rider", "Character")["ground"] == stage.ids["raft"]


def test_a_platform_that_is_animated_carries_and_one_that_jumps_does_not(runner):
    things = {
        "raft": at(y=-0.5) | platform([9, 1, 9]),
        "rider": at() | walker(),
        "crate": at(2, 0.5) | crate(),
    }
    stage = Stage(runner, things)
    stage.step(5)
    for tick in range(1, 61):
        stage.set("raft", "Transform", position=[0, -0.5, tick / 60])
        stage.step()
    assert stage.position("rider") == approx([0, 0, 1], abs=0.002)
    assert stage.position("crate") == approx([2, 0.5, 0.85], abs=0.1)
    stage.set("raft", "Transform", position=[0, -0.5, 3])
    stage.step(30)
    assert stage.position("rider") == approx([0, 0, 1], abs=0.002)
    assert stage.position("crate")[2] < 1.2


def test_a_wall_wipes_a_character_off_a_platform(runner):
    stage = Stage(
        runner,
        {
            "raft": at(y=-0.5) | platform([20, 1, 4], velocity=[2, 0, 0]),
            "wall": at(3, 2, scale=[0.1, 3, 4]) | {"Collider": {}},
            "rider": at() | walker(),
        },
    )
    stage.step(180)
    assert stage.position("rider") == approx([2.55, 0, 0], abs=0.01)


def test_childrens_colliders_are_parts_of_the_body(runner):
    things = {
        "ground": GROUND,
        "table": at(y=3) | {"Body": {"mass": 10}},
        ("top", "table"): at(scale=[3, 0.2, 3]) | {"Collider": {}},
        ("legs", "table"): at(y=-0.5),
        "crate": at(9, 0.5) | crate(),
        ("lid", "crate"): at(0.4) | platform([0.5] * 3),
        "knight": at(20) | walker(1),
        ("lance", "knight"): at(1, 1) | {"Collider": {"size": [2, 0.1, 0.1]}},
        "wall": at(24, 1, scale=[1, 2, 4]) | {"Collider": {}},
    }
    for x, z in [(-1, -1), (-1, 1), (1, -1), (1, 1)]:
        things[f"leg {x} {z}", "legs"] = at(x, 0, z, scale=[0.2, 1, 0.2]) | {"Collider": {}}
    stage = Stage(runner, things)
    stage.step(150)
    assert stage.position("table") == approx([0, 1, 0], abs=0.01)
    assert stage.position("crate") == approx([9, 0.5, 0], abs=0.01)
    assert stage.position("knight") == approx([21.5, 0, 0], abs=0.03)

    ray = {"origin": [0, 5, 0], "direction": [0, -1, 0]}
    assert stage.call("physics.cast", ray)["entity"] == stage.ids["top"]
    assert (
        stage.call("physics.cast", ray | {"ignore": stage.ids["table"]})["entity"]
        == stage.ids["ground"]
    )
    stage.client.send("Push", {"entity": stage.ids["top"], "impulse": [0, 50, 0]})
    stage.step()
    assert stage.get("table", "Body")["velocity"][1] == approx(5 - 9.8 / 60, abs=0.05)
    stage.set("legs", "Transform", position=[0, -1.5, 0])
    stage.step(150)
    assert stage.position("table") == approx([0, 2, 0], abs=0.02)


@pytest.mark.parametrize("scale", [1, [-2, 2, 2]])
def test_under_a_group_things_act_as_they_do_alone_in_the_world(runner, scale):
    mirror = np.broadcast_to(scale, 3).tolist()
    size = abs(mirror[0])
    tumbling = crate(spin=[40, 50, 60], velocity=[1, 0, 0])
    stage = Stage(
        runner,
        {
            "ground": GROUND,
            "group": at(10, 3, rotation=[0, 90, 0], scale=scale),
            ("crate", "group"): at(2, 2, rotation=[0, -90 * mirror[0] / size, 0]) | tumbling,
            "twin": at(10, 3 + 2 * size, 20, scale=size) | tumbling,
            ("walker", "group"): at(-3) | walker(1),
            ("drone", "group"): at(y=9) | platform([1, 1, 1], velocity=[1, 0, 0], spin=[0, 20, 0]),
        },
    )
    stage.step(40)
    twin = stage.place("twin")
    assert stage.position("crate") == approx(
        twin["position"] - [0, 0, 20 + 2 * mirror[0]], abs=1e-3
    )
    assert stage.place("crate")["rotation"] == approx(twin["rotation"], abs=0.01)
    stage.step(20)
    assert stage.position("walker") == approx([11, 0, 3 * mirror[0]], abs=0.01)
    assert stage.position("drone") == approx([11, 3 + 9 * size, 0], abs=1e-3)
    assert stage.place("drone")["rotation"] == approx([0, 110, 0], abs=0.01)
    stage.set("group", "Transform", position=[30, 3, 0])
    stage.step()
    assert stage.position("walker") == approx([31, 0, 3 * mirror[0]], abs=0.03)


def test_a_child_is_in_its_place_from_its_first_tick_and_follows_a_new_parent(runner):
    code = """
        import holm
        from deps.physics import Body, Collider
        from deps.transform import Transform

        @holm.system(stage="movement", reads=[Body, Collider], commands=True)
        def build(ctx: holm.Context) -> None:
            if ctx.tick == 5:
                room = ctx.commands.spawn(Transform(position=[50, 0, 0]))
                block = ctx.commands.spawn(Transform(), Collider(size=[3, 3, 3]))
                ctx.commands.set_parent(block, room)
            if ctx.tick == 10:
                [body] = ctx.query(Body).entities()
                for collider in ctx.query(Collider).entities():
                    if collider != body:
                        ctx.commands.set_parent(collider, body)
    """
    runner.game.add_package("builder", {"plugin.py": code}, deps=["physics", "transform"])
    client = runner.set([at(0.2) | crate(gravity_scale=0)], ["builder"], renderer=None).start()
    client.events("Touched")
    client.step(9)
    assert len(client.events("Touched")) == 0
    assert client.call("physics.cast", {"origin": [50, 0, 9]})["distance"] == approx(7.5)
    client.step(9)
    assert client.call("physics.cast", {"origin": [50, 0, 9]})["entity"] == 0
    assert client.call("physics.cast", {"origin": [0, 0, 9]})["distance"] == approx(7.5)
    assert client.query("Transform", "Body")["Transform"]["position"][0] == approx([0.2, 0, 0])
