"""Meshes that are see-through, posed, generated or far away: docs/graphics.md."""

import itertools
import json

import numpy as np
from pytest import approx

from fixtures.gltf_writer import (
    CUBE,
    CUBE_INDICES,
    SQUARE,
    SQUARE_COORDINATES,
    SQUARE_INDICES,
    Gltf,
)
from fixtures.pictures import assert_like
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
    flat,
    linear,
    mask_of,
    png_of,
)
from fixtures.snippets import snippets

QUARTERS = [[RED, GREEN], [BLUE, WHITE]]


def posture(clip, time):
    """Sets it as the package animation would."""
    track = {"clip": clip, "time": time, "weight": 1, "mask": -1}
    return {"Posture": {"count": 1, "tracks": [track] + [{}] * 7}}


def covered_by(corners, margin=0.04):
    """The pixels of a convex polygon under FLAT_CAMERA, that far inside its edge."""
    rows, columns = np.mgrid[0:200, 0:320]
    x, y = (columns - 159.5) / 20, (99.5 - rows) / 20
    inside = np.ones(x.shape, bool)
    for (ax, ay), (bx, by) in itertools.pairwise([*corners, corners[0]]):
        inside &= (bx - ax) * (y - ay) - (by - ay) * (x - ax) > margin * np.hypot(bx - ax, by - ay)
    return inside


def test_all_that_is_see_through_is_drawn_from_the_back(runner):
    def glass(color):
        return {"Mesh": {}, "Material": {"color": [*color, 0.5], "unlit": True}}

    kinds = [
        glass(RED),
        glass(GREEN) | {"Mesh": {"shape": "sphere"}},
        {"Sprite": {"color": [*BLUE, 0.5]}},
    ]
    orders = list(itertools.permutations(range(3)))
    things = [
        at(2 * n - 5, 2, 2 * depth) | kinds[kind]
        for n, order in enumerate(orders)
        for depth, kind in enumerate(order)
    ]
    label = at(0, -2, -2) | {"Text": {"text": "\N{FULL BLOCK}", "size": 3}}
    seen = runner.show(*things, at(0, -2, scale=[4, 4, 1]) | glass(RED), label)
    for n, order in enumerate(orders):
        expected = [0.125 * 2 ** order.index(channel) for channel in range(3)]
        assert linear(color_at(seen, 2 * n - 5, 2)) == approx(expected, abs=0.01), order
    assert linear(color_at(seen, 0, -2)) == approx([1, 0.5, 0.5], abs=0.01)
    assert_like(seen, "see-through")


def test_a_textures_alpha_cuts_out_or_blends(runner):
    runner.put("leaf.png", png_of([[[1, 0, 0, 1], [0, 0, 1, 0]]], 16))
    runner.put("pane.png", [[[1, 0, 0, 0.5]]])
    planes = [
        at(x, 0, 2, rotation=[90, 0, 0], scale=2)
        | {"Mesh": {"shape": "plane"}, "Material": {"texture": name, "unlit": True}}
        for x, name in ((-3, "leaf.png"), (4, "pane.png"))
    ]
    wall = at(z=-0.5, scale=[30, 30, 1]) | {
        "Mesh": {},
        "Material": {"color": [0, 1, 0, 1], "roughness": 1},
    }
    seen = runner.show(*planes, wall, at(rotation=[-45, 0, 0]) | {"Sun": {"intensity": 0.5}})
    lit = color_at(seen, 0, 0)
    assert [color_at(seen, x, 0) for x in (-3.5, -2.5)] == [RED, lit]
    assert seen[100, 85:115, 2].max() <= lit[2], "the colour of a clear texel shows"
    assert [color_at(seen, x, -2) for x in (-3.5, -2.5)] == [BLACK, lit], (
        "the shadow is cut out too"
    )
    assert linear(color_at(seen, 4, 0))[:2] == approx([0.5, linear(lit[1]) / 2], abs=0.015)


def test_maps_follow_their_transforms_and_second_coordinates(runner):
    def model(name, texture, role="baseColorTexture", **more):
        file = Gltf()
        texture = {"index": file.texture(png_of(QUARTERS, 16))} | texture
        is_color = role == "baseColorTexture"
        material = (
            file.material(unlit=True, pbr={role: texture})
            if is_color
            else file.material(**{role: texture})
        )
        file.node(
            mesh=file.square(material, TEXCOORD_1=[(1 - u, v) for u, v in SQUARE_COORDINATES])
        )
        runner.put(f"{name}.glb", file.glb())
        return {"Mesh": {"model": f"{name}.glb"}} | more

    def moved(**transform):
        return {"extensions": {"KHR_texture_transform": transform}}

    cases = [
        (model("a", {"texCoord": 1}), [[GREEN, RED], [WHITE, BLUE]]),
        (model("b", moved(offset=[0.5, 0], scale=[0.5, 1])), [[GREEN, GREEN], [WHITE, WHITE]]),
        # The specification turns the coordinates anticlockwise, and so the image clockwise.
        (model("c", moved(rotation=np.pi / 2)), [[BLUE, RED], [WHITE, GREEN]]),
    ]
    shaded = model("d", {"texCoord": 1, "strength": 0.75}, "occlusionTexture")
    things = [at(3 * n - 6) | thing for n, (thing, _) in enumerate(cases)]
    seen = runner.show(*things, at(6) | shaded, environment={"ambient": [0.7] * 3})
    for n, (_, expected) in enumerate(cases):
        assert [
            [color_at(seen, 3 * n - 6 + x, y) for x in (-0.5, 0.5)] for y in (0.5, -0.5)
        ] == expected
    hidden, open_ = (linear(color_at(seen, 6 + x, 0.5)[0]) for x in (-0.5, 0.5))
    assert hidden / open_ == approx(0.25, abs=0.02)


def test_skins_morphs_and_nodes_are_posed_on_the_device_with_their_shadows(runner):
    file = Gltf()
    # The skinned node's own scale does not count, and that of the joints' parent does.
    rig = file.node("rig", scale=[0.5, 0.5, 0.5])
    base = file.node("base", rig)
    tip = file.node("tip", base, translation=[0, 2, 0])
    skin = file.skin(
        [base, tip], [np.eye(4), np.eye(4) - 2 * np.eye(4, k=2) * [[0], [1], [0], [0]]]
    )
    corners = np.array([(-1, 4, 0), (-1, 0, 0), (1, 0, 0), (1, 4, 0)], float)
    widen = np.array([(0, 0, 0), (-2, 0, 0), (0, 0, 0), (0, 0, 0)], float)
    shares = np.array([1, 0, 0, 0.75])
    primitive = file.primitive(
        corners,
        SQUARE_INDICES,
        file.material([*RED, 1], unlit=True),
        [widen],
        JOINTS_0=[(0, 1, 0, 0)] * 4,
        WEIGHTS_0=[(1 - share, share, 0, 0) for share in shares],
    )
    body = file.node(
        "body", mesh=file.mesh(primitive, target_names=["wide"]), skin=skin, scale=[9, 9, 9]
    )
    file.node(
        "hat",
        tip,
        mesh=file.square(file.material([*GREEN, 1], unlit=True)),
        translation=[0, 3, 0],
        scale=[-0.5, 0.5, 1],
    )
    sine = np.sin(np.radians(30))
    turns = [(0, 0, 0, 1), (0, 0, sine, np.sqrt(1 - sine**2))]
    file.clip("bend", (tip, "rotation", [0, 1], turns), (body, "weights", [0, 1], [0, 1]))
    file.clip("leave", (base, "translation", [0, 1], [(0, 0, 0), (-200, 0, 0)]))
    runner.put("rig.glb", file.glb())

    def bent(points, degrees):
        c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return (np.array(points)[:, :2] - [0, 2]) @ [[c, s], [-s, c]] + [0, 2]

    cases = [
        ({}, 0, 0),
        (posture(0, 0.5), 30, 0.5),
        (posture(0, 1), 60, 1),
        ({"Morphs": {"weights": [{"name": "wide", "weight": 0.75}]}}, 0, 0.75),
    ]
    model = {"Mesh": {"model": "rig.glb"}}
    things = [at(3 * n - 6, 1, 4) | model | more for n, (more, _, _) in enumerate(cases)]
    from_afar = at(106, 1, 4) | model | posture(1, 1)
    wall = at(z=-0.5, scale=[30, 30, 1]) | {"Mesh": {}}
    seen = runner.show(
        *things, from_afar, wall, at(rotation=[-45, 0, 0]) | {"Sun": {"intensity": 0.5}}
    )
    expected, allowed = np.zeros((2, 200, 320), bool)
    for n, (_, degrees, weight) in enumerate([*cases, (None, 0, 0)]):
        morphed = corners + weight * widen
        skinned = morphed[:, :2] * (1 - shares[:, None]) + bent(morphed, degrees) * shares[:, None]
        outline = skinned / 2 + [3 * n - 6, 1]
        expected |= covered_by(outline)
        allowed |= covered_by(outline, -0.01)
        assert mask_of(seen, GREEN)[
            covered_by(bent(np.array(SQUARE) / 2 + [0, 5, 0], degrees) / 2 + [3 * n - 6, 1])
        ].all()
        assert seen[covered_by(outline - [0, 4])].mean() < 0.02, "its shadow"
    assert mask_of(seen, RED)[expected].all()
    assert not mask_of(seen, RED)[~allowed].any()
    assert_like(seen, "poses")

    [entity] = runner.client.query("Morphs").entities
    runner.client.set(entity, "Morphs", {"weights": [{"name": "wdie", "weight": 1}]})
    runner.client.set(runner.client.query("Mesh").entities[0], "Mesh", {"node": "hta"})
    runner.picture()
    runner.running.wait_for_text('no morph target "wdie"; did you mean "wide"?')
    runner.running.wait_for_text('it has no node "hta"; did you mean "hat"?')


def test_generated_meshes_are_drawn_changed_and_checked(runner):
    [scene] = map(json.loads, snippets("geometry"))
    square = {"positions": SQUARE, "indices": SQUARE_INDICES, "colors": [[0, 1, 0, 1]] * 4}
    faults = {
        "it has 4 positions, and the index 4": {"indices": [0, 1, 4]},
        "it has 4 positions, and a triangle takes three": {"indices": []},
        "it has 1 normals for 4 positions": {"normals": [[0, 0, 1]]},
        "its position 0 is not finite": {"positions": [["NaN", 0, 0]] * 4},
    }
    seen = runner.show(
        at(-5, 0, 1) | flat(WHITE) | {"Geometry": square},
        *scene["entities"],
        at(5) | flat(RED) | {"Geometry": {}},
        *(
            at(2 * n, -3) | flat(WHITE) | {"Geometry": square | fault}
            for n, fault in enumerate(faults.values())
        ),
        at(rotation=[-30, 0, 0]) | {"Sun": {}},
    )
    assert mask_of(seen, GREEN).sum() == 1600
    assert max(color_at(seen, 0, 0.3)) > 0.4
    assert not mask_of(seen, RED).any()
    assert mask_of(seen[150:170], MAGENTA).sum() > 200
    for message in faults:
        runner.running.wait_for_text(f"a Geometry cannot be used: {message}")
    assert_like(seen, "geometry")
    assert mask_of(runner.change("Geometry", indices=[0, 1, 2]), GREEN).sum() == approx(800, abs=40)


def test_far_meshes_have_fewer_triangles_and_keep_their_outline(runner):
    # With flat faces, so that no two triangles share a vertex.
    down, around = np.meshgrid(
        np.linspace(0, np.pi, 41), np.arange(81) % 80 * np.pi / 40, indexing="ij"
    )
    grid = np.stack(
        [np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=2
    ).round(6)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2).reshape(
        -1, 4, 3
    )
    file = Gltf()
    file.node(
        mesh=file.mesh(
            file.primitive(
                quads[:, SQUARE_INDICES].reshape(-1, 3), material=file.material(unlit=True)
            )
        )
    )
    runner.put("ball.glb", file.glb())
    runner.show(at() | {"Mesh": {"model": "ball.glb"}}, camera=at(z=2) | {"Camera": {"fov": 90}})
    [camera] = runner.client.query("Camera").entities
    counts = []
    for distance in (1.5, 5, 20):
        runner.client.set(camera, "Transform", {"position": [0, 0, distance]})
        radius = np.sqrt(linear(runner.picture()[:, :, 0]).sum() / np.pi)
        assert radius == approx(100 / np.sqrt(distance**2 - 1), abs=0.6)
        counts.append(runner.statistics()["triangles"])
    assert counts[0] > 3 * counts[1] > 6 * counts[2]


def test_of_a_large_model_only_what_shows_or_shades_is_drawn(runner):
    chance = np.random.default_rng(2)
    centres = chance.uniform([-40, -40, 0.5], [40, 40, 8], (4000, 1, 3))
    file = Gltf()
    corners = (centres + np.array(SQUARE)[SQUARE_INDICES] * 0.3).reshape(-1, 3)
    file.node(mesh=file.mesh(file.primitive(corners, material=file.material([*RED, 1]))))
    runner.put("level.glb", file.glb())
    level = at(1, 2, rotation=[0, 0, 30]) | {"Mesh": {"model": "level.glb"}}
    rest = [at(z=-0.5, scale=[30, 30, 1]) | {"Mesh": {}}, at(rotation=[-50, 40, 0]) | {"Sun": {}}]
    # Two of a model are drawn whole.
    whole = runner.show(level, level, *rest)
    assert runner.statistics()["triangles"] >= 4 * 8000
    assert 0.02 < mask_of(whole, BLACK).mean() < 0.5
    assert np.abs(runner.show(level, *rest) - whole).max() < 0.01
    assert runner.statistics()["triangles"] < 8000


def test_a_pose_is_shown_between_ticks(runner, desktop):
    file = Gltf()
    node = file.node(mesh=file.square(file.material([*RED, 1], unlit=True)))
    file.clip("slide", (node, "translation", [0, 4], [(-4, 0, 0), (4, 0, 0)]))
    runner.put("a.glb", file.glb())
    slider = at() | {"Mesh": {"model": "a.glb"}, "Animation": {"clip": "slide"}}
    runner.set([FLAT_CAMERA, slider], ["animation"], "tick_rate = 1", DARK)
    client = desktop.start("--paused")
    client.step()

    def left_edge():
        return np.argmax(mask_of(desktop.picture(), RED).any(axis=0))

    runner.wait_until(lambda: left_edge() == 100)
    client.resume(speed=0.001)
    runner.wait_until(lambda: 60 <= left_edge() < 65)
    client.resume(speed=0.25)
    runner.wait_until(lambda: 10 < (left_edge() - 60) % 40 < 30)


def test_simpler_meshes_keep_what_is_thin(runner):
    def sheet(left, right, z, faces_back):
        """Of three by three squares."""
        xs, ys = np.linspace(left, right, 4), np.linspace(0, right - left, 4)
        for (x0, x1), (y0, y1) in itertools.product(itertools.pairwise(xs), itertools.pairwise(ys)):
            corners = [(x0, y1, z), (x0, y0, z), (x1, y0, z), (x1, y1, z)]
            yield from (corners[n] for n in SQUARE_INDICES[:: -1 if faces_back else 1])

    # A flag on the corner of a long wall, and a coin whose faces are a little apart.
    wall = [(-60, -20, 0), (0, -20, 0), (0, 0, 0)]
    flag = [*sheet(0, 1, 0, False), *sheet(0, 1, 0, True)]
    coin = np.array(CUBE)[CUBE_INDICES] * [0.5, 0.5, 0.001] + [3, 0.5, 0]
    file = Gltf()
    file.node(
        mesh=file.mesh(file.primitive([*wall, *flag, *coin], material=file.material(unlit=True)))
    )
    runner.put("thin.glb", file.glb())
    seen = runner.show(at() | {"Mesh": {"model": "thin.glb"}}, renderer='quality = "low"')
    assert mask_of(seen, WHITE)[80:100, 160:180].all()
    assert mask_of(seen, WHITE)[80:100, 210:230].all()
