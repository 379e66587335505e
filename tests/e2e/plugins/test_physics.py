"""Bodies, triggers, characters and rays: docs/space.md."""

import math
import random

import numpy as np
import pytest
from pytest import approx

from fixtures.scenes import at

GROUND = at(y=-0.5, scale=[200, 1, 200]) | {"Collider": {}}


def ball(**body):
    return {"Collider": {"shape": "sphere"}, "Body": {"damping": 0} | body}


def walker(x=0, z=0):
    return {"Character": {"velocity": [x, 0, z]}}


def start(runner, *entities, options=""):
    return runner.set(entities, ["physics"], f"[options.physics]\n{options}", renderer=None).start()


def places(runner, component):
    return runner.client.query("Transform", component)["Transform"]["position"]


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
    bullet = at(6, 20, scale=0.2) | ball(velocity=[0, -300, 0])
    client = start(runner, GROUND, bouncy, ghost, bullet, at("NaN") | ball())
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


def crowd(rng):
    def spot():
        return at(rng.uniform(-6, 6), 0, rng.uniform(-6, 6))

    walls = [
        spot() | {"Collider": {"size": [1, rng.uniform(0.2, 3), 1], "trigger": n % 3 == 0}}
        for n in range(30)
    ]
    return walls + [spot() | walker(rng.uniform(-3, 3), rng.uniform(-3, 3)) for _ in range(20)]


def pile(rng):
    return [
        at(
            rng.uniform(-1, 1),
            1 + n * 0.6,
            rng.uniform(-1, 1),
            rotation=[n * 20, n * 30, 0],
            scale=0.5,
        )
        | {"Collider": {"shape": rng.choice(["cube", "sphere", "cylinder"])}, "Body": {}}
        for n in range(20)
    ]


@pytest.mark.parametrize(
    ("things", "options", "is_exact"),
    [(crowd, "", True), (pile, "exact = true", True), (pile, "", False)],
)
def test_what_kills_and_saves_change(runner, things, options, is_exact):
    entities = [GROUND, *things(random.Random(1))]
    client = start(runner, *entities, options=options)
    client.step(180)
    calm = client.status().hash
    client.reset()
    client.step(180)
    assert client.status().hash == calm

    client.reset()
    for _ in range(5):
        client.step(30)
        runner.kill("physics")
    client.save(runner.game.path / "late.save")
    client.step(30)
    assert (client.status().hash == calm) == is_exact
    assert np.all(places(runner, "Collider")[1:, 1] > -0.05)
    report, _ = runner.game.play(30, "--load", runner.game.path / "late.save")
    assert report["hash"] == client.status().hash


@pytest.mark.parametrize("options", ["", "exact = true"])
def test_a_number_that_is_unusable_is_named_once_and_can_be_put_right(runner, options):
    things = [
        at(y=9) | ball(velocity=[0, "NaN", 0]),
        at(1e8) | {"Collider": {}},
        at() | walker("NaN"),
    ]
    client = start(runner, *things, options=options)
    client.step(5)
    body, wall, character = client.query("Transform").entities.tolist()
    client.set(body, "Body", {"velocity": [0, 0, 0]})
    client.step(5)
    assert places(runner, "Body")[0, 1] < 9
    said = runner.close()
    assert len(said.splitlines()) == 3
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
