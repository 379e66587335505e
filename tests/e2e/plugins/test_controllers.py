"""`controller` under [player]: docs/players.md."""

import pytest
from pytest import approx

from fixtures.scenes import at

GROUND = at(y=-0.5, scale=[60, 1, 60]) | {"Collider": {}}


def start(runner, controller, *entities, more=""):
    settings = f'[player]\nhealth = 40\ncontroller = "{controller}"\n{more}'
    client = runner.set([GROUND, *entities], ["plugins/*"], settings).start()
    client.step(3)
    return client


def place_of(runner, component):
    return runner.values("Transform", component)[0]


@pytest.mark.parametrize(
    ("controller", "camera", "meshes"),
    [
        ("third-person", [0, 3.47, 5.71], 4),
        ("first-person", [0, 1.62, 0], 0),
        ("top-down", [0, 15.48, 8], 4),
    ],
)
def test_the_player_walks_and_the_camera_follows(runner, controller, camera, meshes):
    client = start(runner, controller)
    assert place_of(runner, "Camera")["position"] == approx(camera, abs=0.02)
    assert len(runner.values("Mesh")) == meshes
    assert runner.values("Health") == [{"current": 40, "max": 40}]
    assert client.resource("Window")["capture_mouse"] == (controller == "first-person")
    client.set_input(key_w=1, key_d=1)
    client.step(60)
    walked = [5 / 2**0.5, 0, -5 / 2**0.5]
    assert place_of(runner, "Player")["position"] == approx(walked, abs=0.02)
    assert place_of(runner, "Camera")["position"] == approx(
        [a + b for a, b in zip(walked, camera, strict=True)], abs=0.03
    )
    assert place_of(runner, "Player")["rotation"][1] == approx(0 if meshes == 0 else -45)
    assert runner.game.holm("plan", "--json").json()["warnings"] == []


def test_the_mouse_turns_the_view_and_walls_keep_the_camera_in(runner):
    client = start(runner, "third-person", at(-3.5, 2, scale=[1, 10, 10]) | {"Collider": {}})
    client.set_input(mouse_dx=600)
    client.step()
    assert runner.values("Gaze")[0]["yaw"] == 0
    client.set_input(mouse_right=1, mouse_dx=600)
    client.step()
    assert place_of(runner, "Camera")["position"][0] == approx(-2.75, abs=0.02)
    client.set_input(key_w=1, key_left_shift=1, key_space=1)
    client.step(20)
    assert place_of(runner, "Player")["position"] == approx([5 * 1.7 / 3, 1.2, 0], abs=0.05)


def test_a_spawn_point_counts_at_its_place_in_the_world(runner):
    room = {"id": "room", "components": at(10, 0, 20, rotation=[0, 90, 0], scale=2)}
    client = start(
        runner, "top-down", room, {"parent": "room", "components": at(2) | {"SpawnPoint": {}}}
    )
    assert place_of(runner, "Player")["rotation"] == approx([0, 90, 0], abs=0.01)
    for _ in range(2):
        assert place_of(runner, "Player")["position"] == approx([10, 0, 16], abs=0.02)
        client.set(client.query("Player").entities[0], "Transform", {"position": [0, -200, 0]})
        client.step(3)


def test_players_begin_at_spawn_points_return_there_and_take_their_cameras_along(runner):
    client = start(runner, "top-down", at(4, 0, 29) | {"SpawnPoint": {}}, more="local_players = 2")
    assert [each["position"][0] for each in runner.values("Transform", "Player")] == approx(
        [4, 5.2], abs=0.05
    )
    client.set_input(key_s=1)
    client.step(60)
    client.set_input(key_s=0)
    assert place_of(runner, "Player")["position"][1] < -1
    client.step(240)
    assert place_of(runner, "Player")["position"] == approx([4, 0, 29], abs=0.02)
    client.send("Leave", {"number": 2})
    client.step(2)
    assert [camera["player"] for camera in runner.values("Camera")] == [1]
    assert len(runner.values("Mesh")) == 4


def test_a_game_can_bring_its_own_or_replace_one_system(runner):
    code = """
        import holm
        from deps.physics import Character

        @holm.system(stage="input", replaces="avatar.walk", writes=[Character])
        def run(ctx: holm.Context) -> None:
            for characters in ctx.query(Character):
                characters["velocity"][:, 0] = 6
    """
    runner.game.add_package("runner", {"plugin.py": code}, deps=["top-down"])
    start(runner, "runner").step(57)
    assert place_of(runner, "Player")["position"][0] == approx(6, abs=0.15)

    runner.game.replace("game.toml", '"runner"', '"top-dwon"')
    assert (
        'no package "top-dwon"; did you mean "top-down"?'
        in runner.game.holm("build", status=1).errors
    )
