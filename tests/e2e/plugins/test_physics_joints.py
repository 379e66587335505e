"""Joints: docs/space.md."""

import json
import math

import pytest
from pytest import approx

from fixtures.physics import GROUND, Stage, ball, crate, grid, places, platform, start, write_model
from fixtures.scenes import at
from fixtures.snippets import snippets


def joint(kind, a, **fields):
    return {"Joint": {"kind": kind, "a": a} | fields}


def test_a_hinge_turns_about_its_axis_between_its_limits(runner):
    stage = Stage(
        runner,
        {
            "door": at(0.5, 1) | crate(),
            "post": at(0, 1, scale=[0.4, 2, 0.4]) | {"Collider": {}},
            "hinge": joint(
                "hinge", "door", b="post", anchor=[0, 1, 0], limits=[-30, 80], motor_speed=45
            ),
        },
    )
    stage.step(60)
    assert stage.place("door")["rotation"] == approx([0, 45, 0], abs=1)
    assert stage.position("door") == approx([0.354, 1, -0.354], abs=0.01)
    stage.set("hinge", "Joint", motor_force=20)
    stage.step(90)
    assert stage.place("door")["rotation"][1] == approx(80, abs=1)
    stage.set("hinge", "Joint", motor_speed=-90)
    stage.step(120)
    assert stage.place("door")["rotation"][1] == approx(-30, abs=1)
    stage.set("post", "Transform", position=[0, 3, 0])
    stage.step(60)
    assert stage.position("door")[1] == approx(3, abs=0.01)


def test_each_kind_holds_its_body(runner):
    stage = Stage(
        runner,
        {
            "welded": at(0, 5, rotation=[10, 20, 30]) | crate(),
            "weld": joint("fixed", "welded"),
            "bead": at(10, 5) | crate(),
            "rail": joint("slider", "bead", anchor=[10, 5, 0], axis=[1, -1, 0], limits=[-1, 2]),
            "bob": at(22, 5) | ball(damping=0.8),
            "pivot": joint("ball", "bob", anchor=[20, 5, 0]),
            "limb": at(32, 5) | ball(damping=0.8),
            "socket": joint("ball", "limb", anchor=[30, 5, 0], axis=[1, 0, 0], limits=[0, 30]),
            "weight": at(40, 5) | ball(mass=2),
            "spring": joint("spring", "weight", anchor=[40, 6, 0], stiffness=50, damping=10),
            "plumb": at(50, 5) | ball(),
            "rope": joint("rope", "plumb", anchor=[50, 6, 0], length=3),
            "crane": at(60, 9) | platform([1, 1, 1], velocity=[0, 0.1, 0]),
            "hook": at(60, 5) | ball(),
            "cable": joint("rope", "hook", b="crane"),
            "slow": at(70, 5) | crate(),
            "clock": joint("hinge", "slow", anchor=[70, 5, 0], motor_speed=1),
            "heavy": at(80, 5) | crate(mass=10),
            "winch": joint(
                "slider", "heavy", motor_speed=1, motor_force=50, limits=[-1, 9], anchor=[80, 5, 0]
            ),
        },
    )
    stage.step(600)
    assert stage.position("welded") == approx([0, 5, 0], abs=0.005)
    assert stage.place("welded")["rotation"] == approx([10, 20, 30], abs=0.1)
    assert stage.position("bead") == approx([10 + math.sqrt(2), 5 - math.sqrt(2), 0], abs=0.01)
    assert stage.position("bob") == approx([20, 3, 0], abs=0.03)
    assert stage.position("limb") == approx([30 + math.sqrt(3), 4, 0], abs=0.03)
    assert stage.position("weight") == approx([40, 5 - 2 * 9.8 / 50, 0], abs=0.01)
    assert stage.position("plumb") == approx([50, 3, 0], abs=0.01)
    assert stage.position("hook") == approx([60, 6, 0], abs=0.01)
    assert stage.place("slow")["rotation"][1] == approx(10, abs=0.1)
    assert stage.position("heavy")[1] == approx(4, abs=0.01)


@pytest.mark.parametrize("kind", ["fixed", "rope", "hinge", "ball"])
def test_a_joint_breaks_at_its_force_and_no_sooner(runner, kind):
    things = {}
    for name, x, force in [("weak", 0, 80), ("strong", 5, 110)]:
        things[f"{name} load"] = at(x, 5) | crate(mass=10, gravity_scale=0)
        things[name] = joint(
            kind, f"{name} load", anchor=[x, 6, 0], axis=[1, 1, 1], break_force=force
        )
    stage = Stage(runner, things)
    stage.client.events("Broke")
    for tenth in range(1, 11):
        assert not stage.get("weak", "Joint")["broken"] or tenth > 7
        for name in ("weak load", "strong load"):
            stage.set(name, "Body", gravity_scale=tenth / 10)
        stage.step(10)
    stage.step(60)
    assert stage.client.events("Broke").tolist() == [(stage.ids["weak"], stage.ids["weak load"], 0)]
    assert stage.get("weak", "Joint")["broken"]
    assert stage.position("weak load")[1] < 1
    assert stage.position("strong load")[1] == approx(5, abs=0.01)


def test_a_lever_breaks_at_its_torque(runner):
    things = {}
    for name, z, torque in [("weak", 0, 18), ("strong", 5, 25)]:
        things[f"{name} load"] = at(2, 5, z) | crate()
        things[name] = joint("fixed", f"{name} load", anchor=[0, 5, z], break_torque=torque)
    stage = Stage(runner, things)
    stage.step(60)
    assert [stage.get(name, "Joint")["broken"] for name in ("weak", "strong")] == [True, False]


def test_a_joint_in_a_dump_is_as_it_was_made(runner):
    things = {"bob": at(2, 5) | ball(damping=0.8), "pivot": joint("ball", "bob", anchor=[0, 5, 0])}
    things |= {
        "tail": at(4, 5) | ball(damping=0.8),
        "link": joint("ball", "tail", b="bob", anchor=[3, 5, 0]),
    }
    Stage(runner, things)
    runner.close()
    runner.game.play(40)
    assert "Journal" not in runner.game.read("dump.json")
    runner.game.write("scenes/start.json", runner.game.read("dump.json"))
    _, entities = runner.game.play(600)
    hanging = [one["transform.Transform"]["position"] for one in entities if "physics.Body" in one]
    assert hanging == [approx([0, 3, 0], abs=0.05), approx([0, 1, 0], abs=0.05)]


def test_a_bad_joint_is_named_once_and_harms_nothing(runner):
    code = """
        import holm
        from deps.physics import Body

        @holm.system(reads=[Body], commands=True)
        def reap(ctx: holm.Context) -> None:
            if ctx.tick == 5:
                ctx.commands.despawn(ctx.query(Body).entities()[0])
    """
    runner.game.add_package("reaper", {"plugin.py": code}, deps=["physics"])
    things = {"doomed": at(0, 5) | crate(), "crate": at(0, 3) | crate(), "ground": GROUND}
    causes = {
        "Joint.b is 0v1, which is dead": joint("fixed", "crate", b="doomed"),
        "Joint.a is null": {"Joint": {}},
        "on one body": joint("fixed", "crate", b="crate"),
        "neither of its ends": joint("fixed", "ground"),
        "axis has no length": joint("hinge", "crate", axis=[0, 0, 0]),
        "anchor has nan": joint("ball", "crate", anchor=["NaN", 0, 0]),
        "above the second": joint("slider", "crate", limits=[1, -1]),
    }
    entries = [{"id": name, "components": one} for name, one in (things | causes).items()]
    client = runner.set(entries, ["reaper"], renderer=None).start()
    client.step(10)
    runner.kill("physics")
    client.step(120)
    assert client.query("Transform", "Body")["Transform"]["position"][0] == approx(
        [0, 0.5, 0], abs=0.02
    )
    said = runner.close()
    assert said.count("[physics]") == len(causes)
    assert [said.count(cause) for cause in causes] == [1] * len(causes)


def test_the_manuals_door_hangs_in_its_level(runner):
    [scene] = snippets("physics-scene")
    write_model(runner.game, "level.glb", grid(4))
    client = start(runner, *json.loads(scene)["entities"])
    client.send("Push", {"entity": client.query("Body").entities[0], "impulse": [0, 0, 1]})
    client.step(60)
    [(x, y, z)] = places(runner, "Body")
    assert (math.hypot(x, z), y) == approx((0.5, 1), abs=0.005)
    assert z > 0.3
