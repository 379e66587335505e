"""Textures and glTF models: how they look, reload and fail."""

import base64
import json
import random
import struct

import numpy as np
import pytest
from pytest import approx

from fixtures.scenes import (
    BLACK,
    BLUE,
    DARK,
    FLAT_CAMERA,
    GREEN,
    MAGENTA,
    RED,
    WHITE,
    at,
    color_at,
    mask_of,
    png_of,
)

QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


def png(colors, side=16):
    return png_of(colors, side)


def put(runner, name, content, folder="assets"):
    runner.game.write(f"{folder}/{name}", "").write_bytes(content)


def quarters_at(picture, x, y=0):
    return [[color_at(picture, x + dx, y + dy) for dx in (-0.5, 0.5)] for dy in (0.5, -0.5)]


def square(material=None, images=(), nodes=({"mesh": 0},)):
    """A glTF of a square with sides of 2 that faces +Z, and the bytes of its one buffer."""
    corners = [(-1, 1, 0, 0, 0), (-1, -1, 0, 0, 1), (1, -1, 0, 1, 1), (1, 1, 0, 1, 0)]
    data = struct.pack("<20f6H", *np.ravel(corners), 0, 1, 2, 0, 2, 3)
    views = [
        {"buffer": 0, "byteLength": 80, "byteStride": 20},
        {"buffer": 0, "byteOffset": 80, "byteLength": 12},
    ]
    for image in images:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(image)})
        data += image + bytes(-len(image) % 4)
    floats = {"bufferView": 0, "componentType": 5126, "count": 4}
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": list(nodes),
        "meshes": [{"primitives": [primitive]}],
        "materials": [material or unlit(baseColorFactor=[0, 1, 0, 1])],
        "accessors": [
            floats | {"type": "VEC3"},
            floats | {"type": "VEC2", "byteOffset": 12},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
        "images": [{"bufferView": 2 + n, "mimeType": "image/png"} for n in range(len(images))],
        "textures": [{"source": n} for n in range(len(images))],
    }, data


def unlit(**pbr):
    return {"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_unlit": {}}}


def glb(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(data), b"BIN")
        + data
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def show(runner, *entities, **more):
    runner.set([FLAT_CAMERA, *entities], **{"resources": DARK} | more).start()
    return runner.picture()


def model(name):
    return {"Mesh": {"model": name}}


def test_a_texture_is_the_right_way_up_on_a_mesh_and_a_sprite(runner):
    put(runner, "é q.png", png(QUARTERS))
    put(runner, "grey.png", png([[[0.4, 0.4, 0.4]]]))
    put(runner, "clear.png", png([[[1, 0, 0, 0], [0, 1, 0, 1]]]))
    seen = show(
        runner,
        at(-6, scale=2) | {"Mesh": {}, "Material": {"texture": "é q.png", "unlit": True}},
        at(-3, scale=2) | {"Sprite": {"image": "é q.png"}},
        at(0, scale=2) | {"Sprite": {"image": "é q.png", "region": [0.5, 0, 0.5, 0.5]}},
        at(4, scale=4)
        | {"Mesh": {}, "Material": {"texture": "é q.png", "unlit": True, "tiling": 2}},
        at(-6, 3) | {"Sprite": {"image": "grey.png"}},
        at(-3, 3, scale=2) | {"Sprite": {"image": "clear.png"}},
    )
    assert quarters_at(seen, -6) == quarters_at(seen, -3) == quarters_at(seen, 3, 1) == QUARTERS
    assert mask_of(seen[80:120, 140:180], GREEN).all(), "the sheet's other cells bleed in"
    assert color_at(seen, -6, 3) == approx([0.4] * 3, abs=0.005)
    assert seen[20:60, 80:120, 0].max() == 0, "a clear pixel's colour shows"


def test_a_model_is_the_same_from_a_glb_an_embedded_gltf_and_separate_files(runner):
    document, data = square(unlit(baseColorTexture={"index": 0}), [png(QUARTERS)])
    put(runner, "a.glb", glb(document, data))
    document["buffers"][0]["uri"] = (
        "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    )
    put(runner, "b.gltf", json.dumps(document).encode())
    document["buffers"][0]["uri"] = "c.bin"
    document["images"] = [{"uri": "my%20skin.png"}]
    for name, content in {
        "c.gltf": json.dumps(document).encode(),
        "c.bin": data,
        "my skin.png": png(QUARTERS),
    }.items():
        put(runner, f"models/{name}", content)
    seen = show(
        runner, at(-3) | model("a.glb"), at(0) | model("b.gltf"), at(3) | model("models/c.gltf")
    )
    assert [quarters_at(seen, x) for x in (-3, 0, 3)] == [QUARTERS] * 3

    put(runner, "models/my skin.png", png([[BLUE]]))
    assert color_at(runner.picture(), 2.5, 0.5) == BLUE


def test_nodes_place_their_children(runner):
    turn = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"translation": [2, 0, 0], "rotation": turn, "children": [1, 2]},
        {"translation": [3, 0, 0], "scale": [0.5, 2, 1], "mesh": 0},
        {"matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 6, 0, 1], "mesh": 0},
    ]
    put(runner, "tree.glb", glb(*square(nodes=nodes)))
    expected = np.zeros((200, 320), bool)
    expected[30:50, 160:240] = expected[80:120, 60:100] = True
    assert (mask_of(show(runner, at() | model("tree.glb")), GREEN) == expected).all()
    assert runner.statistics()["draw_calls"] == 1


def test_each_map_of_a_material_has_its_effect(runner):
    matte = {"metallicFactor": 0, "roughnessFactor": 1}
    first = {"index": 0}
    # Each image has the plain case on the left.
    cases = {
        "bumps": ({"normalTexture": first}, [[[0.5, 0.5, 1], [0.5, 0.93, 0.75]]]),
        "metal": (
            {"pbrMetallicRoughness": {"metallicRoughnessTexture": first}},
            [[GREEN, [0, 0.1, 1]]],
        ),
        "glow": ({"emissiveTexture": first, "emissiveFactor": [0.3, 0, 0]}, [[BLACK, WHITE]]),
        "holes": (
            {"alphaMode": "MASK", "pbrMetallicRoughness": matte | {"baseColorTexture": first}},
            [[[1, 1, 1, 0.6], [1, 1, 1, 0.4]]],
        ),
    }
    for name, (material, image) in cases.items():
        put(
            runner,
            f"{name}.glb",
            glb(*square({"pbrMetallicRoughness": matte} | material, [png(image)])),
        )
    sun = at(rotation=[-60, 0, 0]) | {
        "Sun": {"color": WHITE, "intensity": 0.4, "shadow_distance": 0}
    }
    seen = show(
        runner, sun, *(at(3 * n - 4.5) | model(f"{name}.glb") for n, name in enumerate(cases))
    )
    plain = [color_at(seen, 3 * n - 5, 0) for n in range(4)]
    assert np.array(plain) == approx(0.49, abs=0.015)
    bumps, metal, glow, holes = (color_at(seen, 3 * n - 4, 0) for n in range(4))
    assert bumps == approx([0.67] * 3, abs=0.02), "it now faces the sun"
    assert max(metal) < 0.1
    assert glow == approx([0.74, 0.49, 0.49], abs=0.015)
    assert holes == BLACK


@pytest.mark.parametrize(
    ("name", "thing", "good"),
    [
        ("a.png", at(scale=2) | {"Sprite": {"image": "a.png"}}, png([[GREEN]])),
        (
            "a.png",
            at(scale=2) | {"Mesh": {}, "Material": {"texture": "a.png", "unlit": True}},
            png([[GREEN]]),
        ),
        ("a.glb", at() | model("a.glb"), glb(*square())),
    ],
    ids=["image", "texture", "model"],
)
def test_a_missing_or_broken_asset_is_named_and_replaced_until_it_is_put_right(
    runner, name, thing, good
):
    assert mask_of(show(runner, thing), MAGENTA).sum() > 50
    runner.running.wait_for_text(f'"{name}" cannot be used: there is no such file')
    assert f'no asset "{name}"' in runner.game.holm("check", status=1).output

    put(runner, name, good[:40])
    assert mask_of(runner.picture(), MAGENTA).sum() > 50
    runner.running.wait_for_text(f'"{name}" cannot be used: it is not')

    put(runner, name, good)
    assert mask_of(runner.picture(), GREEN).sum() == 1600
    assert runner.running.output.count("cannot be used") == 2


def test_the_games_assets_hide_its_packages(runner):
    runner.game.add_package("art")
    put(runner, "a.png", png([[RED]]), "plugins/art/assets")
    sprite = at() | {"Sprite": {"image": "a.png"}}
    assert color_at(show(runner, sprite, plugins=["renderer", "art"]), 0, 0) == RED
    put(runner, "a.png", png([[BLUE]]))
    assert color_at(runner.picture(), 0, 0) == BLUE


def test_no_wrong_number_in_a_model_brings_the_renderer_down(runner):
    def numbers(value):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(each, dict | list):
                yield from numbers(each)
            elif not isinstance(each, str):
                yield value, key

    rng = random.Random(7)
    for n in range(150):
        nodes = [{"children": [1]}, {"mesh": 0}]
        document, data = square(unlit(baseColorTexture={"index": 0}), [png(QUARTERS)], nodes)
        holder, key = rng.choice(list(numbers(document)))
        holder[key] = rng.choice([-1, 0, 1, 2, 3, 100, 5121, 5125, 2**31 - 1, 2**40])
        put(runner, f"{n}.glb", glb(document, data))
    show(runner, *(at() | model(f"{n}.glb") for n in range(150)))
    assert runner.client.status().plugins["renderer"].restarts == 0
    runner.running.wait_for_text("cannot be used", count=50)
