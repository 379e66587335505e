"""Fades, loading ahead, the pictures of saves, and a load under the shipped packages."""

import json

from PIL import Image
from pytest import approx

from fixtures.director import add_director, cue
from fixtures.scenes import BLUE, FLAT_CAMERA, RED, at, color_at, flat

GROUND = at(0, -0.5, scale=[40, 1, 40]) | {"Collider": {}}


def write_level(game, *entities):
    level = {"entities": [{"components": each} for each in entities]}
    game.write("scenes/next.json", json.dumps(level))


def test_the_screen_fades_out_and_in_and_screenshots_stay_in_the_users_folder(runner, tmp_path):
    add_director(runner.game)
    write_level(runner.game, FLAT_CAMERA, at() | flat(BLUE))
    client = runner.set([FLAT_CAMERA, at() | flat(RED)], ["renderer", "plugins/*"]).start()
    cue(client, "change_scene", "next", 0.5)
    seen = []
    for ticks in (15, 15, 15, 16):
        client.step(ticks)
        seen.append(color_at(runner.picture(), 0, 0))
    assert 0.2 < seen[0][0] < 0.8
    assert seen[1] == approx([0, 0, 0], abs=0.02)
    assert 0.2 < seen[2][2] < 0.8
    assert seen[3] == approx(BLUE, abs=0.02)

    client.call("renderer.screenshot", {"path": "user:shots/a.png"})
    assert Image.open(tmp_path / "data/test/shots/a.png").size == (320, 200)
    refused = runner.running.holm("call", "screenshot", '{"path": "user:../a.png"}', status=1)
    assert "out of the user's folder" in refused.errors + refused.output


def test_a_kept_player_arrives_at_the_spawn_point_and_physics_is_exact_across_a_load(runner):
    add_director(runner.game)
    crates = [at(x / 3, 1 + x, -4) | {"Collider": {}, "Body": {}} for x in range(5)]
    write_level(runner.game, GROUND, at(7, 0, 3) | {"SpawnPoint": {}}, *crates)
    hero = at() | {"Player": {}, "Keep": {}}
    client = runner.set([GROUND, hero], ["plugins/*"], '[player]\ncontroller = "top-down"').start()
    client.step(3)
    [player] = client.query("Player").entities
    cue(client, "change_scene", "next")
    client.step(30)
    assert list(client.query("Player").entities) == [player]
    assert runner.values("Transform", "Player")[0]["position"] == approx([7, 0, 3], abs=0.05)
    assert len(runner.values("Camera")) == 1

    client.save("user:slot")
    client.step(40)
    expected = client.status().hash
    client.load("user:slot")
    client.step(40)
    assert client.status().hash == expected
