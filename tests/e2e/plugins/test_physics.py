"""Bodies, triggers, characters and rays: docs/space.md."""

import math
import random

import pytest
from pytest import approx

from fixtures.physics import GROUND, Stage, ball, crate, places, platform, start, walker
from fixtures.scenes import DARK, FLAT_CAMERA, at


def test_bodies_fall_by_the_games_gravity_and_come_to_rest(runner):
    shapes = ["cube", "sphere", "cylinder", "cone"]
    bodies = [
        at(3 * n, 10) | {"Collider": {"shape": s}, "Body": {"damping": 0}}
        for n, s in enumerate(shapes)
    ]
    client = start(
        runner, GROUND, *bodies, at(-3, 10) | ball(gravity_scale=0), options="gravity = [0, -4, 0]"
    )
    client.step(60)
    assert places(runner, "Body")[:, 1] == approx([8, 8, 8, 8, 10], abs=0.05)
    client.step(400)
    assert places(runner, "Body")[:4, 1] == approx(0.5, abs=0.02)


def test_a_change_to_a_component_reaches_a_sleeping_body(runner):
    client = start(runner, GROUND, at(y=0.5) | ball(), at(5, 0.5) | ball())
    client.step(200)
    ground, first, _ = client.query("Collider").entities
    client.set(first, "Body", {"velocity": [0, 5, 0]})
    client.step(30)
    assert places(runner, "Body")[0, 1] == approx(0.5 + 2.5 - 4.9 / 4, abs=0.06)
    client.set(ground, "Transform", {"position": [0, -100, 0]})
    client.step(60)
    assert places(runner, "Body")[1, 1] < -4


def test_bounce_layers_and_speed_are_respected(runner):
    bouncy = at(0, 2.5) | ball() | {"Collider": {"shape": "sphere", "bounce": 0.7}}
    ghost = at(3, 2.5) | ball() | {"Collider": {"mask": 2}}
    shot = at(6, 20, scale=0.2) | ball(velocity=[0, -300, 0])
    client = start(runner, GROUND, bouncy, ghost, shot, at("NaN") | ball())
    client.step(65)
    bounced, fallen, stopped, _ = places(runner, "Body")[:, 1]
    assert bounced == approx(0.5 + 2 * 0.7**2, abs=0.15)
    assert fallen < -2
    assert stopped == approx(0.1, abs=0.05)


def test_each_contact_has_one_event_at_each_end_also_over_a_restart(runner):
    gate = at(y=3) | {"Collider": {"trigger": True}}
    client = start(runner, GROUND, gate, at(y=5) | ball())
    ground, gate, body = client.query("Collider").entities
    assert len(client.events("Touched")) == len(client.events("Parted")) == 0
    client.step(40)
    assert [(e["a"], e["b"], e["trigger"]) for e in client.events("Touched")] == [
        (gate, body, True)
    ]
    runner.kill("physics")
    client.step(60)
    runner.kill("physics")
    client.step(60)
    assert client.events("Parted").tolist() == [(gate, body, True)]
    [landing] = client.events("Touched")
    assert (landing["a"], landing["b"]) == (ground, body)
    assert landing["normal"] == approx([0, -1, 0], abs=0.01)
    assert landing["point"] == approx([0, 0, 0], abs=0.2)


def test_rays_find_the_nearest_thing_as_it_is_now(runner):
    client = start(
        runner,
        GROUND,
        at(0, 1, -5) | {"Collider": {"shape": "sphere", "layers": 2}},
        at(0, 1, -9, scale=2) | {"Collider": {}},
        at(0, 1, -2) | {"Collider": {"trigger": True}},
    )
    _, sphere, cube, trigger = client.query("Collider").entities

    def cast(**ray):
        hit = client.call("physics.cast", {"origin": [0, 1, 0]} | ray)
        return hit["entity"], approx(hit["distance"], abs=0.01)

    assert cast() == cast(direction=[0, 0, -7]) == (sphere, 4.5)
    assert cast(mask=1) == cast(ignore=sphere) == (cube, 8)
    assert cast(triggers=True) == (trigger, 1.5)
    assert cast(radius=0.5) == (sphere, 4)
    assert cast(length=4) == cast(direction=[0, 0, 0]) == cast(direction=[0, 1, 0]) == (0, 0)
    client.set(sphere, "Transform", {"position": [0, 1, -4]})
    assert cast() == (sphere, 3.5)
    hit = client.call("physics.cast", {"origin": [1, 1, 1], "direction": [1, -1, 0]})
    assert [*hit["point"], *hit["normal"]] == approx([2, 0, 1, 0, 1, 0], abs=0.01)


def test_a_character_climbs_steps_and_slopes_but_not_walls(runner):
    def block(z, height):
        return at(12, height / 2, z, scale=[20, height, 3]) | {"Collider": {}}

    def slope(z, degrees):
        return at(2, 0, z, rotation=[0, 0, degrees], scale=[40, 0.02, 3]) | {"Collider": {}}

    obstacles = [block(5, 0.3), block(10, 0.5), slope(15, 30), slope(20, 60), block(25, 3)]
    walkers = [at(0, 0, 5 * n) | walker(3) for n in range(5)] + [at(0, 0, 24) | walker(3, 1)]
    client = start(runner, GROUND, *obstacles, *walkers)
    client.step(120)
    free, stepped, stopped, climbed, slipped, slid = places(runner, "Character")
    assert free == approx([6, 0, 0], abs=0.02)
    assert stepped == approx([6, 0.3, 5], abs=0.2)
    assert stepped[1] == approx(0.3, abs=0.02)
    assert stopped == approx([1.6, 0, 10], abs=0.03)
    assert climbed[0] > 4.5
    assert climbed[1] == approx((climbed[0] - 2) * math.tan(math.radians(30)), abs=0.1)
    assert slipped[0] < 2
    assert slipped[1] < 0.1
    assert slid == approx([1.6, 0, 26], abs=0.1)
    assert client.query("Character")["Character"]["ground"].all()


def test_a_character_jumps_rides_pushes_and_gets_free(runner):
    lift = at(0, 0.5, 10, scale=[3, 1, 3]) | {
        "Collider": {},
        "Body": {"kinematic": True, "velocity": [1, 0.5, 0]},
    }
    crate = at(2, 0.5, 20) | {"Collider": {}, "Body": {"mass": 5}}
    walkers = [
        at() | walker(),
        at(0, 1, 10) | walker(),
        at(0, 0, 20) | walker(3),
        at(0, -0.3, 30) | walker(),
    ]
    client = start(runner, GROUND, lift, crate, *walkers)
    client.step(5)
    client.set(client.query("Character").entities[0], "Character", {"velocity": [0, 7, 0]})
    client.step(21)
    assert places(runner, "Character")[0, 1] == approx(7**2 / (4 * 9.8), abs=0.08)
    assert client.query("Character")["Character"]["ground"][0] == 0
    client.step(94)
    jumper, rider, pusher, buried = places(runner, "Character")
    assert jumper == approx([0, 0, 0], abs=0.01)
    assert rider == approx([2, 2, 10], abs=0.06)
    assert places(runner, "Body")[1, 0] > pusher[0] > 3
    assert buried == approx([0, 0, 30], abs=0.01)


def test_a_number_that_is_unusable_is_named_once_and_can_be_put_right(runner):
    things = [
        at(y=9) | ball(velocity=[0, "NaN", 0]),
        at(1e8) | {"Collider": {}},
        at() | walker("NaN"),
    ]
    client = start(runner, *things)
    client.step(5)
    runner.kill("physics")
    client.step(5)
    body, wall, character = client.query("Transform").entities.tolist()
    client.set(body, "Body", {"velocity": [0, 0, 0]})
    client.step(5)
    assert places(runner, "Body")[0, 1] < 9
    said = runner.close()
    assert said.count("[physics]") == 3
    for entity, cause in [
        (body, "Body.velocity has nan"),
        (wall, "Transform.position has 1e+08"),
        (character, "Character.velocity has nan"),
    ]:
        assert f"{entity % 2**32}v{entity >> 32} is left out of physics while its {cause}" in said


def test_all_of_a_large_level_is_there_also_after_a_kill(runner):
    tiles = [at(n // 50, -0.5, n % 50) | {"Collider": {}} for n in range(2500)]
    client = start(runner, *tiles, at(49, 2, 49) | ball())
    entities = client.query("Collider").entities
    rng = random.Random(1)
    for _ in range(2):
        for n in rng.sample(range(2499), 20):
            ray = {"origin": [n // 50, 1, n % 50], "direction": [0, -1, 0]}
            assert client.call("physics.cast", ray)["entity"] == entities[n]
        client.step(60)
        assert places(runner, "Body")[0] == approx([49, 0.5, 49], abs=0.02)
        runner.kill("physics")


def test_fast_balls_keep_their_bounce_also_off_a_thin_paddle(runner):
    things = {
        "wall": at(2) | {"Collider": {"size": [4, 20, 20]}},
        "paddle": at(0.02, 40) | platform([0.04, 20, 20]),
    }
    speeds = {f"{y} {speed}": speed for y in (0, 40) for speed in (2, 11, 43, 170)}
    for n, (name, speed) in enumerate(speeds.items()):
        things[name] = at(-0.1 - speed * 0.26, int(name.split()[0]), n) | {
            "Collider": {"shape": "sphere", "size": [0.2] * 3, "bounce": 0.8},
            "Body": {"velocity": [speed, 0, 0], "gravity_scale": 0, "damping": 0},
        }
    stage = Stage(runner, things)
    stage.step(30)
    for name, speed in speeds.items():
        assert stage.get(name, "Body")["velocity"] == approx(
            [-0.8 * speed, 0, 0], rel=0.01, abs=0.01
        ), name


def test_whatever_passes_a_thin_trigger_sets_it_off_once(runner):
    small = {"shape": "sphere", "size": [0.1] * 3}
    fast = {"velocity": [90, 0, 0], "gravity_scale": 0}
    stage = Stage(
        runner,
        {
            "gate": at() | {"Collider": {"size": [0.05, 9, 9], "trigger": True}},
            "ball": at(-5.3) | {"Collider": small, "Body": fast},
            "dart": at(-5.3, 1) | {"Collider": small, "Body": fast | {"kinematic": True}},
            "runner": at(-5.3, 2) | {"Character": fast | {"radius": 0.1}},
            "pair": at(-5.3, -2) | {"Body": fast},
            ("front", "pair"): at(1) | {"Collider": small},
            ("back", "pair"): at() | {"Collider": small},
            "beam": at(-5.3, 20) | {"Collider": small | {"trigger": True}, "Body": fast},
            "target": at(0, 20) | {"Collider": small, "Body": {"gravity_scale": 0}},
            "miss": at(-5.3, 5) | {"Collider": small, "Body": fast},
        },
    )
    assert stage.pairs("Touched") == stage.pairs("Parted") == []
    stage.step(10)
    expected = [
        ("beam", "target"),
        *(("gate", name) for name in ("ball", "dart", "pair", "runner")),
    ]
    assert sorted(stage.pairs("Touched")) == sorted(stage.pairs("Parted")) == expected


@pytest.mark.parametrize("tilt", [0, 25])
def test_nothing_feels_the_seams_between_flush_colliders(runner, tilt):
    movers = [(shape, speed) for shape in ("sphere", "cube", "capsule") for speed in (1.5, 9)]
    things = {"room": at(rotation=[0, 30, tilt])}
    east = [math.cos(math.radians(tilt)), math.sin(math.radians(tilt))]
    east = [east[0] * math.cos(math.radians(30)), east[1], -east[0] * math.sin(math.radians(30))]
    for lane, (shape, speed) in enumerate(movers):
        for x in range(11):
            things[f"{lane} {x}", "room"] = at(x, -0.5, 3 * lane) | {"Collider": {}}
        lying = [90, 0, 0] if shape == "capsule" else [0, 0, 0]
        size = [0.5, 0.4, 0.5] if shape == "capsule" else [0.5] * 3
        things[f"{lane}", "room"] = at(0, 0.25, 3 * lane, rotation=lying) | {
            "Collider": {"shape": shape, "size": size, "friction": 0},
            "Body": {"velocity": [speed * part for part in east], "damping": 0},
        }
    down = [east[1] * math.cos(math.radians(30)), -math.cos(math.radians(tilt)), -east[1] / 2]
    stage = Stage(runner, things, f"gravity = {[9.8 * part for part in down]}")
    for _ in range(20):
        stage.step(3)
        assert places(runner, "Body")[:, 1] == approx(0.25, abs=0.004)
    assert places(runner, "Body")[:, 0] == approx([speed for _, speed in movers], rel=0.01)


def test_a_real_step_and_a_corner_are_no_seams(runner):
    slippery = {"Collider": {"friction": 0}, "Body": {"velocity": [2, 0, 0], "damping": 0}}
    things = {f"floor {x}": at(x, -0.5, scale=[1, 1, 9]) | {"Collider": {}} for x in range(3)}
    things |= {
        "kerb": at(3, -0.4, -2.25, scale=[1, 1.2, 4.5]) | {"Collider": {}},
        "wall": at(3, 1, 2.25, scale=[1, 2, 4.5]) | {"Collider": {}},
        "low": at(0, 0.5, -2) | slippery,
        "high": at(0, 0.5, 2) | slippery,
    }
    stage = Stage(runner, things)
    stage.step(150)
    for name in ("low", "high"):
        assert stage.position(name)[0] < 2.01
        assert stage.position(name)[1] == approx(0.5, abs=0.01)


def test_slow_things_go_on_unless_something_stops_them(runner):
    stage = Stage(
        runner,
        {
            "ground": GROUND,
            "afloat": at(0, 5) | crate(gravity_scale=0, damping=0, spin=[0, 1, 0]),
            "fading": at(5, 5) | crate(gravity_scale=0, damping=0.05, velocity=[0, 0, 0.02]),
            "sliding": at(10, 0.5)
            | crate(damping=0, velocity=[0, 0, 0.02])
            | {"Collider": {"friction": 0}},
            "resting": at(15, 0.5) | crate(velocity=[0, 0, 0.02]),
        },
    )
    stage.step(600)
    assert stage.place("afloat")["rotation"] == approx([0, 10, 0], abs=0.01)
    assert stage.get("fading", "Body")["velocity"][2] == approx(0.02 * 0.95**10, rel=0.01)
    assert stage.position("sliding")[2] == approx(0.2, rel=0.01)
    assert not stage.get("resting", "Body")["velocity"].any()


def test_pushes_act_through_the_centre_or_at_a_point(runner):
    free = crate(mass=2, gravity_scale=0, damping=0)
    stage = Stage(
        runner, {"centre": at() | free, "edge": at(5) | free, "held": at(10) | crate(mass=2)}
    )
    stage.client.send(
        "Push", {"entity": stage.ids["centre"], "impulse": [4, 0, 0], "torque": [0, 20, 0]}
    )
    stage.client.send(
        "PushAt", {"entity": stage.ids["edge"], "point": [5.5, 0, 0], "impulse": [0, 1, 0]}
    )
    stage.client.send("Push", {"entity": stage.ids["edge"], "force": [math.nan, 0, 0]})
    for _ in range(10):
        stage.client.send("Push", {"entity": stage.ids["held"], "force": [0, 2 * 9.8, 0]})
        stage.step()
    # A cube of 2 kg and 1 m has an inertia of a third.
    assert stage.get("centre", "Body")["velocity"] == approx([2, 0, 0])
    assert stage.get("centre", "Body")["spin"] == approx([0, math.degrees(1), 0], abs=0.01)
    assert stage.get("edge", "Body")["velocity"] == approx([0, 0.5, 0])
    assert stage.get("edge", "Body")["spin"] == approx([0, 0, math.degrees(1.5)], abs=0.01)
    assert stage.position("held") == approx([10, 0, 0], abs=1e-5)
    stage.step(30)
    assert stage.position("held")[1] < -1
    assert "is dropped, since its force has nan" in runner.close()


def test_touched_has_the_impulse_and_a_new_size_is_no_new_contact(runner):
    falling = crate(mass=3, velocity=[0, -4, 0], gravity_scale=0, damping=0)
    stage = Stage(runner, {"ground": GROUND, "crate": at(y=1) | falling})
    assert stage.pairs("Touched") == stage.pairs("Parted") == []
    stage.step(20)
    [touched] = stage.client.events("Touched")
    assert touched["impulse"] == approx(3 * 4, rel=0.05)
    stage.set("crate", "Body", gravity_scale=1)
    stage.step(60)
    stage.set("ground", "Collider", size=[2, 1, 2])
    stage.step(5)
    assert stage.pairs("Touched") == stage.pairs("Parted") == []
    stage.set("ground", "Collider", mask=0)
    stage.step()
    assert stage.pairs("Parted") == [("ground", "crate")]
    assert len(stage.client.resource("Contacts")["all"]) == 0


def test_a_one_way_platform_stops_only_what_comes_from_above(runner):
    stage = Stage(
        runner,
        {
            "ground": GROUND,
            "ledge": at(y=1.9, scale=[40, 0.2, 4]) | {"Collider": {"one_way": True}},
            "tossed": at(0, 0.5) | crate(velocity=[0, 8, 0]),
            "short": at(2, 0.5) | crate(velocity=[0, 5, 0]),
            "shot up": at(4, 0.5, scale=0.2) | ball(velocity=[0, 60, 0], gravity_scale=0),
            "shot down": at(6, 9, scale=0.2) | ball(velocity=[0, -60, 0]),
            "jumper": at(8) | {"Character": {"velocity": [0, 10, 0]}},
            "hopper": at(10) | {"Character": {"velocity": [0, 6, 0]}},
        },
    )
    stage.step(150)
    heights = [
        stage.position(name)[1] for name in ("tossed", "short", "shot down", "jumper", "hopper")
    ]
    assert heights == approx([2.5, 0.5, 2.1, 2, 0], abs=0.01)
    assert stage.position("shot up")[1] == approx(150.5, abs=0.01)


def test_with_a_plane_nothing_leaves_it(runner):
    rng = random.Random(2)
    things = [
        at(rng.uniform(-2, 2), 2 + 1.5 * n, rng.uniform(-0.3, 0.3), rotation=[0, 0, 20 * n])
        | {
            "Collider": {"shape": rng.choice(["cube", "sphere", "cone"])},
            "Body": {"velocity": [0, 0, 3], "spin": [50, 60, 70]},
        }
        for n in range(12)
    ]
    slanted = at(13, 1, rotation=[0, 40, 0], scale=[1, 2, 4]) | {"Collider": {}}
    client = start(runner, GROUND, slanted, *things, at(10) | walker(3, 3), options='plane = "xy"')
    depths = places(runner, "Body")[:, 2].tolist()
    client.step(180)
    rows = client.query("Transform", "Body")["Transform"]
    assert rows["position"][:, 2] == approx(depths, abs=1e-5)
    assert rows["rotation"][:, :2] == approx(0, abs=1e-3)
    assert 0 < rows["position"][:, 1].min() < rows["position"][:, 1].max() < 6
    [(x, _, z)] = places(runner, "Character")
    assert 11 < x < 12.5
    assert z == 0


def test_f3_and_f4_draw_colliders_contacts_and_joints(runner):
    things = [
        FLAT_CAMERA,
        at(-3, -2, scale=[4, 1, 1]) | {"Collider": {}},
        {"id": "crate", "components": at(-3, -0.5, scale=2) | crate()},
        {
            "components": {
                "Joint": {"kind": "rope", "a": "crate", "anchor": [-3, 3, 0], "length": 5}
            }
        },
        at(-6, 0) | {"Collider": {"trigger": True}},
    ]
    client = runner.set(things, ["physics"], 'ui = "hud"', DARK).start()

    def tap(key):
        for level in (1, 0):
            client.set_input(**{key: level})
            client.step(2)

    def has(color, x, y):
        row, column = round(100 - 20 * y), round(160 + 20 * x)
        near = runner.picture()[row - 2 : row + 2, column - 2 : column + 2]
        return bool((abs(near - color).max(axis=2) < 0.05).any())

    marks = [([0.85] * 3, -3, -2.5), ([0.2, 1, 0.3], -4, 0), ([1, 0.9, 0.1], -6, 0.5)]
    marks += [([1, 0.3, 1], -3, 2), ([1, 0.1, 0.1], -4, -1.4)]
    tap("key_f3")
    assert not has(*marks[0])
    tap("key_f4")
    assert [has(*mark) for mark in marks] == [True] * 5
    tap("key_f3")
    assert not has(*marks[0])
