"""Models as prefabs, and `holm check` on models: docs/models.md."""

import json
import math
import random
import subprocess

import numpy as np
import pytest
from pytest import approx

from fixtures.gltf_writer import Gltf
from fixtures.scenes import matrix_of
from fixtures.snippets import snippets

DOORS = """
import holm

@holm.component
class Switch:
    door: holm.Entity
    on: bool = False
    delay: holm.f32 = 1.0
    uses: holm.u32 = 0
    label: str = ""

@holm.component
class Secret:
    pass

@holm.start
def spawn(ctx) -> None:
    ctx.commands.add(ctx.commands.spawn_scene("props/chest.gltf").named("Lid"), Secret())
"""


def level_of(game, *extras, name="level.glb"):
    """Its nodes are N0, N1 and so on."""
    file = Gltf()
    for index, each in enumerate(extras):
        file.node(f"N{index}", mesh=file.cube(), extras=each)
    return file.save(game.path / "assets" / name)


def by_name(game, ticks=0):
    dump = game.path / "dump.json"
    result = game.holm("run", "--headless", "--ticks", ticks, "--dump", dump)
    entities = json.loads(dump.read_text())["entities"]
    named = {}
    for entity in entities:
        components = {name.split(".")[1]: value for name, value in entity["components"].items()}
        name = components.get("Name", {}).get("text") or components.get("Model", {}).get("file")
        if not name and "parent" not in entity:
            continue
        named[name] = entity | components
    return named, result.errors


@pytest.fixture
def doors(game):
    game.add_package("doors", {"plugin.py": DOORS}, deps=["transform"])
    chest = Gltf()
    chest.node("Lid", chest.node("Box"), mesh=chest.cube())
    chest.save(game.path / "plugins/doors/assets/props/chest.gltf")
    game.configure(entities=[{"prefab": "level.glb"}])
    return game


def test_nodes_become_meshes_cameras_and_lights(game):
    file = Gltf()
    house = file.node("House", translation=[1, 2, 3])
    [extras] = snippets("model-extras")
    door = file.node("Door", house, mesh=file.cube(), extras=json.loads(extras))
    file.node("Door", door, mesh=file.cube(), extras={"Mesh": 0, "Collider": 1.0})
    file.node(mesh=file.mesh(file.primitive([(0, 0, 0)] * 3) | {"mode": 0}))
    skinned = file.cube(JOINTS_0=[[0] * 4] * 8, WEIGHTS_0=[[1, 0, 0, 0]] * 8)
    file.node("Skin", house, mesh=skinned, skin=file.skin([door]), scale=[5, 5, 5])
    lens = {"type": "perspective", "perspective": {"yfov": math.pi / 4, "znear": 0.5}}
    file.node("Eye", camera=file.add("cameras", lens))
    lens = {"type": "orthographic", "orthographic": {"ymag": 3, "xmag": 3, "znear": 0, "zfar": 9}}
    file.node("Map", camera=file.add("cameras", lens))
    unit = 683 * math.pi
    file.node("Day", light={"type": "directional", "intensity": unit, "color": [1, 0.214, 0]})
    file.node("Lamp", light={"type": "point", "intensity": 8 * unit})
    cone = {"outerConeAngle": math.pi / 6}
    file.node("Torch", light={"type": "spot", "intensity": unit, "range": 7, "spot": cone})
    file.save(game.path / "assets/level.glb")
    unitless = Gltf()
    unitless.node("Bulb", light={"type": "point", "intensity": 8 * math.pi})
    unitless.save(game.path / "assets/bulb.GLB")
    [scene] = snippets("models")
    entities = [*json.loads(scene)["entities"], {"prefab": "./bulb.GLB"}]
    game.configure(entities=entities, plugins=["renderer", "physics"])

    assert "warning" not in game.holm("check").output
    all_, _ = by_name(game)
    parents = {name: all_[name]["parent"] for name in ("House", "Door", "Door.001", "Skin", None)}
    names = ("level.glb", "House", "Door", "level.glb", "Door")
    assert list(parents.values()) == [all_[name]["id"] for name in names]
    assert all_["Door"]["Global"]["position"] == [1, 1, 3]
    assert all_["Skin"]["Transform"]["scale"] == [1, 1, 1]
    assert [name for name, each in all_.items() if "Mesh" in each] == ["Door", "Skin"]
    for kind in ("Mesh", "Collider"):
        assert (all_["Door"][kind]["model"], all_["Door"][kind]["node"]) == ("level.glb", "Door")
    assert (all_["Door"]["Body"]["mass"], all_["Door"]["Mesh"]["casts_shadow"]) == (20, False)
    assert all_["Door.001"]["Collider"]["shape"] == "cube"
    assert "node3" in all_

    def fields(name, kind, *keys):
        return [all_[name][kind][key] for key in keys]

    assert fields("Eye", "Camera", "fov", "near", "priority") == approx([45, 0.5, -1])
    assert fields("Map", "Camera", "projection", "height", "far") == ["orthographic", 6, 9]
    assert all_["Day"]["Sun"]["color"] == approx([1, 0.5, 0], abs=0.002)
    assert all_["Day"]["Sun"]["intensity"] == approx(1)
    for lamp in ("Lamp", "Bulb"):
        assert fields(lamp, "PointLight", "intensity", "range") == approx([8, 40])
    assert fields("Torch", "SpotLight", "range", "angle", "inner_angle") == approx([7, 30, 0])


def test_each_node_is_where_the_file_puts_it(game):
    rng = random.Random(3)
    file, expected = Gltf(), {}
    for n in range(200):
        place = {
            "position": [rng.uniform(-9, 9) for _ in range(3)],
            "rotation": [rng.choice([0, 90, -90, 180, rng.uniform(-180, 180)]) for _ in range(3)],
            "scale": [rng.choice([1, -1, 0.01, 3]) for _ in range(3)],
        }
        expected[f"a/{n}"] = matrix_of(place)
        file.node(f"a/{n}", matrix=matrix_of(place).T.ravel().tolist())
    file.save(game.path / "assets/level.glb")
    game.configure(entities=[{"prefab": "level.glb"}], plugins=["transform"])
    all_, _ = by_name(game)
    for name, matrix in expected.items():
        assert np.allclose(matrix_of(all_[name]["Transform"]), matrix, atol=1e-4), name


def test_extras_become_components_however_they_are_spelt(doors):
    switch = {"door": "N0", "on": True, "delay": 0.5, "uses": 3, "label": "12"}
    spellings = [
        {"Switch": switch},
        {"doors.Switch": json.dumps(switch)},
        {f"Switch.{key}": value for key, value in (switch | {"on": 1, "uses": 3.0}).items()},
        {"Switch": switch | {"door": {"name": "N0", "type": "Object"}, "on": "true", "uses": "3"}},
        {"Switch": {"door": "N0", "on": 1, "uses": 3, "label": "12"}, "doors.Switch.delay": 0.5},
    ]
    foreign = {"my_property": 39, "name": "x", "model": 1, "tool": {"id": 2}, "Layer 1.5": "a"}
    others = [{"Secret": ""}, {"Secret": 0}, foreign, "text", [1], {"Enemy.speed": 2, "secret": 1}]
    level_of(doors, *spellings, *others)
    all_, said = by_name(doors)
    for n in range(len(spellings)):
        assert all_[f"N{n}"]["Switch"] == switch | {"door": all_["N0"]["id"]}
    assert {name for name, each in all_.items() if "Secret" in each} == {"N5", "Lid"}
    assert all_["Box"]["parent"] == all_["props/chest.gltf"]["id"]
    assert said.count("is ignored") == 2
    assert 'assets/level.glb:1: in the node "N10", "Enemy" is ignored' in said
    assert '"secret" is ignored, since it is no component; did you mean "Secret"?' in said


def test_an_error_in_extras_names_the_file_and_the_node(doors):
    cases = {
        'no component "Swich"; did you mean "Switch"?': {"Swich.on": 1},
        'doors.Switch has no field "dely"; did you mean "delay"?': {"Switch.dely": 1},
        "doors.Switch.on cannot be 2": {"Switch.on": 2},
        '"Switch" is not JSON: expected a key': {"Switch": "{on: 1}"},
        'no entity has the id "N00"; did you mean "N0"?': {"Switch.door": "N00"},
        '"Switch.on" sets a field that another key sets too': {"Switch": {"on": 1}, "Switch.on": 0},
    }
    level_of(doors, *cases.values())
    said = doors.holm("check", status=1).output
    for n, cause in enumerate(cases):
        assert f'assets/level.glb:1: in the node "N{n}", {cause}' in said
    assert "has an error" in doors.holm("run", "--ticks", 1, status=1).errors

    doors.configure(entities=[{"prefab": "levl.glb"}])
    assert 'did you mean "level.glb"?' in doors.holm("check", status=1).output
    doors.configure(entities=[])
    assert "systems cannot spawn assets/level.glb" in by_name(doors)[1]


def test_a_new_export_reaches_a_watched_game_and_an_exported_one(doors, tmp_path):
    level_of(doors, {"Switch.uses": 1})
    running = doors.start("--watch")
    running.wait_for_text("Watching for changes")

    def uses_after_reset():
        running.holm("reset")
        return [each["doors.Switch"]["uses"] for each in running.query("Switch")]

    assert uses_after_reset() == [1]
    level_of(doors, {"Switch.uses": 2}).write_bytes(b"glTF")
    running.wait_for_text("it is cut short")
    assert uses_after_reset() == [1]
    level_of(doors, {"Switch.uses": 2}, {"Switch.uses": 3})
    running.wait_until(lambda: uses_after_reset() == [2, 3])
    running.stop()

    doors.write("assets/unused.glb", "no model")
    doors.holm("export", tmp_path / "out")
    dump = tmp_path / "dump.json"
    subprocess.run([tmp_path / "out/play", "--ticks", "1", "--dump", dump], check=True)
    assert (dump.read_text().count("doors.Switch"), dump.read_text().count("doors.Secret")) == (
        2,
        1,
    )


def test_check_opens_the_models_that_a_game_names(game):
    assets = game.path / "assets"
    whole = level_of(game, {"Material.texture": "wod.png"}, {}).read_bytes()
    game.write("assets/wood.png", "")
    (assets / "cut.glb").write_bytes(whole[:-9])
    (assets / "unused.glb").write_bytes(whole[:30])
    packed = Gltf()
    packed.use("KHR_texture_basisu", required=True)
    packed.save(assets / "packed.glb")
    painted = Gltf()
    painted.material(pbr={"baseColorTexture": {"index": painted.texture(b"no image")}})
    painted.save(assets / "painted.gltf")
    huge = Gltf()
    zeros = huge.add("accessors", {"componentType": 5126, "count": 2**31, "type": "VEC3"})
    huge.node(mesh=huge.mesh(huge.primitive(zeros)))
    huge.save(assets / "huge.glb")
    meshes = [{"model": name} for name in ("cut.glb", "packed.glb", "painted.gltf")]
    entities = [
        *({"components": {"Mesh": mesh}} for mesh in meshes),
        {"components": {"Mesh": {"model": "level.glb", "node": "n1"}}},
        {"components": {"Sprite": {"image": "camera:mirror"}}},
    ]
    game.configure(entities=entities, plugins=["renderer"])
    game.write("scenes/start.json", json.dumps({"entities": entities}).replace("}}},", "}}},\n"))
    game.write("prefabs/big.json", '{"entities": [{"prefab": "huge.glb"}]}')
    lines = game.holm("check", status=1).output.splitlines()
    expected = [
        'assets/level.glb:1: no asset "wod.png" for renderer.Material in a node\'s extras; did',
        "assets/unused.glb:1: warning: the model cannot be used: it is not valid glTF (it is cut",
        'prefabs/big.json:1: "huge.glb" cannot be used: it has more than 8,388,608 vertices',
        'scenes/start.json:1: "cut.glb" cannot be used: it is not valid glTF (it is cut short)',
        'scenes/start.json:2: "packed.glb" cannot be used: it needs the extension KHR_texture_bas',
        'scenes/start.json:3: "painted.gltf" cannot be used: its image "image0" is not a PNG',
        'scenes/start.json:4: "level.glb" has no node "n1"; did you mean "N1"?',
    ]
    found = [line for line in lines if line.startswith(("assets/", "prefabs/", "scenes/"))]
    assert [line[: len(start)] for line, start in zip(found, expected, strict=True)] == expected
    assert "cut.glb" in game.holm("export", game.path.parent / "out", status=1).errors


def test_check_knows_the_clips_and_bones_of_an_entitys_model_and_its_parents(game):
    file = Gltf()
    file.clip("walk", (file.node("arm", mesh=file.cube()), "translation", [0], [(0, 0, 0)]))
    file.save(game.path / "assets/hero.glb")

    def check(clip, node, status):
        mix = {"Animation": {"mix": [{"clip": "walk"}, {"clip": clip + "!" * status}]}}
        entities = [
            {"id": 1, "prefab": "hero.glb", "components": {"Animation": {"clip": clip}}},
            {"parent": 1, "components": {"Transform": {}, "Attach": {"node": node}}},
            {"parent": 1, "components": mix | {"Layer": {}}},
        ]
        game.configure(entities=entities, plugins=["animation"])
        return game.holm("check", status=status).output

    check("walk", "arm", 0)
    said = check("wlak", "Arm", 1)
    assert '"hero.glb" has no clip "wlak"; did you mean "walk"?' in said
    assert '"hero.glb" has no clip "wlak!"' in said
    assert '"hero.glb" has no node "Arm"; did you mean "arm"?' in said
