"""Colliders from models, height fields, and queries: docs/space.md."""

import random
import subprocess

import numpy as np
import pytest
from holm import control
from pytest import approx

from fixtures.gltf_writer import Gltf
from fixtures.physics import (
    CUBE,
    GROUND,
    Stage,
    ball,
    crate,
    grid,
    places,
    start,
    walker,
    write_model,
)
from fixtures.scenes import at


def model(shape, name, **fields):
    return {"Collider": {"shape": shape, "model": name} | fields}


def test_bodies_and_characters_move_over_a_mesh_and_a_height_field(runner):
    write_model(
        runner.game, "floor.glb", grid(12, 0.5), {"translation": [0, 1, 0], "scale": [2, 1, 2]}
    )
    write_model(runner.game, "rock.gltf", CUBE, {"translation": [0, 0.5, 0]})
    field = {"shape": "height_field", "size": [12, 2, 12], "heights": [0.5] * 169}
    things = {
        "mesh": at(scale=[-1, 1, 1]) | model("mesh", "floor.glb"),
        "field": at(z=20) | {"Collider": field},
    }
    sliding = crate(velocity=[6, 0, 0], damping=0) | {"Collider": {"friction": 0}}
    for z in (0, 20):
        things |= {
            f"rock {z}": at(0, 3, z - 3, scale=[1, 2, 1])
            | model("hull", "rock.gltf")
            | {"Body": {}},
            f"ball {z}": at(-5, 1.5, z + 0.2)
            | ball(velocity=[6, 0, 0], spin=[0, 0, -np.degrees(12)]),
            f"puck {z}": at(-5, 1.5, z + 2) | sliding,
            f"chip {z}": at(-5, 1.1, z - 1.3, scale=0.2) | sliding,
            f"walker {z}": at(-5, 1, z + 4) | walker(6),
        }
    stage = Stage(runner, things)
    for tick in range(10, 100, 10):
        stage.step(10)
        for name, height in [("ball", 1.5), ("puck", 1.5), ("chip", 1.1), ("walker", 1)]:
            for z in (0, 20):
                assert stage.position(f"{name} {z}")[:2] == approx(
                    [tick / 10 - 5, height], abs=0.02
                ), (name, z)
    assert [stage.position(f"rock {z}")[1] for z in (0, 20)] == approx([1, 1], abs=0.01)


def test_a_height_field_has_rows_along_x(runner):
    field = {
        "shape": "height_field",
        "size": [4, 1, 2],
        "columns": 3,
        "heights": [0, 1, 2, 10, 11, 12],
    }
    stage = Stage(runner, {"field": at() | {"Collider": field}})

    def height(x, z, **ray):
        return stage.call("physics.cast", {"origin": [x, 50, z], "direction": [0, -1, 0]} | ray)[
            "point"
        ][1]

    assert [height(-1, -0.5), height(1.5, 0.5)] == approx([3, 9.25], abs=1e-3)
    stage.set("field", "Transform", scale=[-1, 2, 1])
    assert height(1, -0.5) == approx(6, abs=1e-3)
    stage.set("field", "Collider", heights=[4] * 6)
    assert height(1, -0.5) == approx(8, abs=1e-3)
    assert height(0.3, 0.2, radius=0.5) == approx(8, abs=1e-3)


def test_a_model_that_changes_is_read_again(runner):
    write_model(runner.game, "floor.glb", grid(2, 5))
    client = start(runner, at() | model("mesh", "floor.glb"), at(y=0.5) | crate())
    client.step(90)
    write_model(runner.game, "floor.glb", grid(2, 5), {"translation": [0, -2, 0]})
    runner.wait_until(lambda: client.step(10) and places(runner, "Body")[0, 1] < 0)
    client.step(90)
    assert places(runner, "Body")[0, 1] == approx(-1.5, abs=0.01)


def test_a_collider_has_the_triangles_that_are_drawn(runner):
    file = Gltf()
    arm = file.node("Arm", translation=[0, 3, 0])
    # At rest its joint lifts it by 2, and its morph target by 0.5. Its node's own place is ignored.
    joints = {"JOINTS_0": [[0] * 4] * 8, "WEIGHTS_0": [[1, 0, 0, 0]] * 8}
    bound = np.eye(4)
    bound[1, 3] = -1
    skinned = file.cube(targets=[[(0, 1, 0)] * 8], **joints)
    file.node("Body", mesh=skinned, skin=file.skin([arm], [bound]), weights=[0.5], scale=[9, 9, 9])
    file.node("Crate", mesh=file.cube(), translation=[5, 1, 0], scale=[1, 3, 1])
    plain = file.save(runner.game.path / "assets/plain.glb")
    packed = plain.with_name("packed.glb")
    subprocess.run(["gltfpack", "-cc", "-i", plain, "-o", packed], check=True)
    assert b"EXT_meshopt_compression" in packed.read_bytes()
    wedge = [(x, y, z) for x, y in [(-1, 0), (1, 0), (1, 2)] for z in (-1, 1)]
    colliders = [
        model("mesh", "plain.glb"),
        model("mesh", "packed.glb"),
        model("hull", "plain.glb", node="Body"),
        model("mesh", "plain.glb", node="Crate"),
        {"Collider": {"shape": "hull", "points": wedge, "size": [1, 2, 1]}},
    ]
    client = start(runner, *(at(z=10 * n) | one for n, one in enumerate(colliders)))

    def height(x, z):
        down = {"origin": [x, 50, z], "direction": [0, -1, 0]}
        return client.call("physics.cast", down)["point"][1]

    assert [height(0.2, z) for z in (0, 10, 20, 30, 40)] == approx(
        [3.5, 3.5, 3.5, 1, 2.4], abs=0.01
    )
    assert [height(5, z) for z in (0, 10, 20, 30)] == approx([4, 4, 0, 0], abs=0.01)
    probe = {"shape": "hull", "model": "plain.glb", "node": "Crate", "direction": [0, -1, 0]}
    hit = client.call("physics.sweep", probe | {"origin": [0, 10, 30]})
    assert hit["distance"] == approx(8, abs=0.01)


def test_a_bad_shape_is_named_once_and_harms_nothing(runner):
    game = runner.game
    write_model(game, "empty.glb", (CUBE[0], []))
    write_model(game, "flat.glb", grid(2))
    write_model(game, "beyond.glb", (CUBE[0], [(0, 1, 8)]))
    write_model(game, "nan.glb", ([(0, 0, 0), (1, 0, 0), (0, np.nan, 1)], [(0, 1, 2)]))
    write_model(
        game, "short.gltf", CUBE, change=lambda file: file["accessors"][0].update(count=999)
    )
    write_model(game, "loop.gltf", CUBE, {"children": [0]})
    write_model(game, "lost.gltf", CUBE, change=lambda file: file["nodes"][1].update(mesh=7))
    game.write("assets/text.glb", "no model")
    causes = {
        "it has no triangles": model("mesh", "empty.glb"),
        "it is flat": model("hull", "flat.glb") | {"Body": {}},
        "a corner that is no vertex": model("mesh", "beyond.glb"),
        "a number that is not finite": model("mesh", "nan.glb"),
        "past the end of its buffer view": model("mesh", "short.gltf"),
        "its nodes are not a tree": model("mesh", "loop.gltf"),
        "it has no mesh 7": model("mesh", "lost.gltf"),
        "line 1 of its JSON": model("mesh", "text.glb"),
        'it has no node "Lid"': model("mesh", "flat.glb", node="Lid"),
        "lie in one plane": {"Collider": {"shape": "hull", "points": grid(1)[0]}},
        "no such file": model("mesh", "absent.glb"),
        "it names no model": {"Collider": {"shape": "hull"}},
        "make no whole rows": {"Collider": {"shape": "height_field", "heights": [0] * 5}},
        "has a 0": at(y=2, scale=[1, 0, 1]) | crate(),
    }
    client = start(runner, GROUND, at(y=5) | ball(), *(at(y=2) | one for one in causes.values()))
    client.step(120)
    assert places(runner, "Body")[0] == approx([0, 0.5, 0], abs=0.01)
    assert client.call("physics.cast", {"origin": [0, 9, 0], "direction": [0, -1, 0]})[
        "distance"
    ] == approx(8, abs=0.01)
    said = runner.close()
    assert said.count("[physics]") == len(causes)
    assert [said.count(cause) for cause in causes] == [1] * len(causes)
    assert "absent.glb" in game.holm("check", status=None).output


@pytest.mark.parametrize("radius", [0, 0.1])
def test_rays_treat_all_shapes_alike_wherever_they_start(runner, radius):
    write_model(runner.game, "cube.glb", CUBE)
    shapes = {
        name: {"Collider": {"shape": name}} for name in ("cube", "sphere", "cylinder", "cone")
    }
    shapes["capsule"] = {"Collider": {"shape": "capsule", "size": [0.5, 0.5, 0.5]}}
    shapes |= {name: model(name, "cube.glb") for name in ("mesh", "hull")}
    things = {name: at(3 * n) | one for n, (name, one) in enumerate(shapes.items())}
    stage = Stage(runner, things | {"roof": at(y=10.5, scale=[99, 1, 99]) | {"Collider": {}}})
    for n, name in enumerate(shapes):

        def cast(y, up=1, x=3 * n):
            ray = {"origin": [x, y, 0], "direction": [0, up, 0], "radius": radius, "length": 1e5}
            hit = stage.call("physics.cast", ray)
            return stage.names[hit["entity"]], approx([hit["distance"], *hit["normal"]], abs=0.004)

        assert cast(-2) == (name, [1.5 - radius, 0, -1, 0])
        assert cast(-9000) == (name, [8999.5 - radius, 0, -1, 0])
        assert cast(-0.5 - radius) == (name, [0, 0, -1, 0])
        assert cast(-0.5 - radius, -1)[0] is None, name
        assert cast(-0.1) == ("roof", [10.1 - radius, 0, -1, 0]), name


def test_sweeps_and_overlaps_take_any_convex_shape(runner):
    write_model(runner.game, "cube.glb", CUBE)
    stage = Stage(
        runner,
        {
            "wall": at(z=-5, scale=[9, 9, 1]) | {"Collider": {}},
            "mesh": at(z=5, scale=[9, 9, 1]) | model("mesh", "cube.glb"),
            "zone": at(2) | {"Collider": {"trigger": True}},
            "walker": at(-2, -1) | {"Character": {"layers": 2}},
        },
    )

    def sweep(**probe):
        hit = stage.call("physics.sweep", probe)
        return stage.names[hit["entity"]], approx([hit["distance"], hit["normal"][2]], abs=0.002)

    def overlap(**probe):
        return [stage.names[one] for one in stage.call("physics.overlap", probe)["entities"]]

    for shape in ("cube", "hull", "cylinder"):
        assert sweep(shape=shape, model="cube.glb") == ("wall", [4, 1])
    assert sweep(rotation=[0, 45, 0]) == ("wall", [4.5 - 0.5**0.5, 1])
    assert sweep(shape="capsule", rotation=[90, 0, 0], direction=[0, 0, 1]) == ("mesh", [3.5, -1])
    assert sweep(length=3.9)[0] is None
    assert overlap() == []
    assert overlap(size=[4, 1, 1]) == ["walker"]
    assert overlap(size=[4, 1, 1], triggers=True, mask=1) == ["zone"]
    assert overlap(shape="sphere", size=[9.1] * 3, ignore=stage.ids["walker"]) == ["wall", "mesh"]
    with pytest.raises(control.Refused, match="must be convex"):
        overlap(shape="mesh")


def test_casts_agree_with_a_search_of_all_spheres_while_those_move(runner):
    rng = random.Random(4)

    def spot():
        return [rng.uniform(-6, 6) for _ in range(3)]

    things = [at(*spot(), scale=2) | {"Collider": {"shape": "sphere"}} for _ in range(150)]
    things += [at(*spot(), scale=2) | ball(kinematic=True, velocity=spot()) for _ in range(20)]
    client = start(runner, *things)
    for _ in range(60):
        client.step(rng.randrange(2) + 1)
        client.set(rng.choice(client.query("Collider").entities), "Transform", {"position": spot()})
        rows = client.query("Transform")
        origin, heading = np.array(spot()), np.array(spot())
        heading /= np.linalg.norm(heading)
        centres = rows["Transform"]["position"] - origin
        along = centres @ heading
        with np.errstate(invalid="ignore"):
            entries = along - np.sqrt(1 - (centres**2).sum(axis=1) + along**2)
        entries[~(entries >= 0)] = np.inf
        hit = client.call(
            "physics.cast", {"origin": origin.tolist(), "direction": heading.tolist()}
        )
        expected = (
            (rows.entities[entries.argmin()], entries.min()) if entries.min() < np.inf else (0, 0)
        )
        assert (hit["entity"], hit["distance"]) == (expected[0], approx(expected[1], abs=1e-3))
