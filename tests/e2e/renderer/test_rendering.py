"""What the renderer draws, pixel by pixel: docs/graphics.md."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from holm import control
from PIL import Image
from pytest import approx

from fixtures.scenes import (
    BLACK,
    BLUE,
    DARK,
    FLAT_CAMERA,
    GREEN,
    RED,
    WHITE,
    at,
    blocked,
    color_at,
    flat,
    mask_of,
    pixels_of,
)
from fixtures.snippets import snippets

# sRGB's value for half of the light.
HALF = 0.735


def picture(runner, *entities, camera=FLAT_CAMERA, **more):
    runner.set([camera, *entities], **{"resources": DARK} | more).start()
    return runner.picture()


def test_the_nearer_mesh_hides_the_further_in_any_order_and_shape(runner):
    seen = picture(
        runner,
        at(-3, 0, 1) | flat(RED),
        at(-3, 0, -1, scale=2) | flat(GREEN),
        at(0, 0, -1, scale=2) | flat(GREEN, shape="sphere"),
        at(0, 0, 1) | flat(RED, shape="sphere"),
        at(3, 0, 1, scale=[-1, 1, 1]) | flat(RED),
        at(3, 0, 0.5, scale=[2, 2, 1]) | flat(GREEN),
        at(6, 0, 0) | flat(BLUE) | {"Hidden": {}},
        at(6, 3, 12) | flat(BLUE),
    )
    for x in (-3, 0, 3):
        assert [color_at(seen, x + step, 0) for step in (0, 0.75, 1.25)] == [RED, GREEN, BLACK]
    assert not mask_of(seen, BLUE).any()


def test_each_shape_has_its_outline(runner):
    areas = {
        "cube": 1,
        "sphere": math.pi / 4,
        "cylinder": 1,
        "cone": 0.5,
        "capsule": 1 + math.pi / 4,
    }
    areas_from_above = {"plane": 1, "triangle": 0.5, "torus": math.pi * (0.5**2 - 0.25**2)}
    shapes = areas | areas_from_above
    entities = [
        at(2 * n - 7, rotation=[90 * (shape in areas_from_above), 0, 0], scale=1.8)
        | flat(WHITE, shape=shape)
        for n, shape in enumerate(shapes)
    ]
    light = picture(runner, *entities)[:, :, 0] ** 2.2
    for n, (shape, area) in enumerate(shapes.items()):
        assert light[:, 40 * n : 40 * n + 40].sum() == approx(area * 36**2, rel=0.04), shape


def test_a_perspective_camera_shrinks_what_is_far_and_the_highest_priority_counts(runner):
    lens = at(z=10) | {"Camera": {"fov": 90, "priority": 1}}
    other = at(z=99) | {"Camera": {"priority": 2, "player": 2}}
    plates = [
        at(-3, 0, 5, scale=[2, 2, 0.01]) | flat(RED),
        at(3, 0, 0, scale=[2, 2, 0.01]) | flat(GREEN),
    ]
    seen = picture(runner, lens, other, *plates)
    assert mask_of(seen, RED).sum() == approx(40**2, rel=0.06)
    assert mask_of(seen, GREEN).sum() == approx(20**2, rel=0.11)


def test_the_sun_casts_shadows_also_from_outside_the_picture(runner):
    wall = at(z=-0.5, scale=[30, 30, 1]) | {"Mesh": {}}
    sun = at(rotation=[0, 45, 0]) | {"Sun": {"color": WHITE, "intensity": 0.5}}
    blocks = [
        at(0, 2, 3) | {"Mesh": {}},
        at(0, -2, 3) | {"Mesh": {"casts_shadow": False}},
        at(11, 0, 6) | {"Mesh": {}},
    ]
    seen = picture(runner, wall, sun, *blocks)
    lit = color_at(seen, -3, -2)
    # Half the light, at 45 degrees, and a little gloss.
    assert lit == approx([0.63] * 3, abs=0.02)
    assert color_at(seen, -3, 2) == color_at(seen, 5, 0) == BLACK
    assert np.abs(seen[170:] - lit).max() < 0.01, "the wall shades itself"

    [entity] = runner.client.query("Sun").entities
    runner.client.set(entity, "Sun", {"shadow_distance": 0})
    assert color_at(runner.picture(), -3, 2) == lit


def test_a_point_light_fades_within_its_range_and_bright_light_keeps_its_hue(runner):
    wall = at(z=-0.5, scale=[30, 30, 1]) | {"Mesh": {}, "Material": {"roughness": 1}}
    lamp = at(-4, 0, 1) | {"PointLight": {"color": RED, "intensity": 0.5, "range": 3}}
    glows = [
        at(4, y, 1) | {"Mesh": {}, "Material": {"color": [1, 0.5, 0, 1], "emission": emission}}
        for y, emission in ((2, 1), (0, 2), (-2, 4))
    ]
    seen = picture(runner, wall, lamp, *glows)
    reds = [color_at(seen, -4 + step, 0)[0] for step in (0, 1, 2, 3)]
    assert reds[0] == approx(HALF, abs=0.02)
    assert reds[0] > reds[1] > reds[2] > reds[3] == 0
    assert color_at(seen, -4, 0)[1:] == [0, 0]
    dim, middle, bright = (color_at(seen, 4, y) for y in (2, 0, -2))
    assert dim[0] < middle[0] < bright[0] < 1
    assert bright[0] > bright[1] > bright[2]


@pytest.mark.parametrize(("samples", "is_smooth"), [(1, False), (4, True)])
def test_edges_are_smoothed(runner, samples, is_smooth):
    seen = picture(
        runner, at(rotation=[0, 0, 20], scale=4) | flat(WHITE), renderer=f"samples = {samples}"
    )
    assert (((seen > 0) & (seen < 1)).sum() > 100) == is_smooth


def test_sprites_blend_by_layer_and_depth_behind_meshes(runner):
    def sprite(color, alpha=1, **more):
        return {"Sprite": {"color": [*color, alpha], **more}}

    seen = picture(
        runner,
        at(-6, 0, 1) | sprite(RED, 0.5),
        at(-6) | sprite(BLUE),
        at(-3, 0, 1) | sprite(RED),
        at(-3) | sprite(BLUE, layer=1),
        at(0, 0, 1) | sprite(RED, additive=True),
        at(0) | sprite(BLUE),
        at(3, scale=2) | sprite(RED),
        at(3, 0, 1) | flat(GREEN),
        at(6, rotation=[0, 90, 0]) | sprite(RED, billboard=True),
        at(0, 3) | {"Mesh": {}, "Material": {"color": [1, 0, 0, 0.5], "unlit": True}},
        at(0, 3, -2) | flat(BLUE),
    )
    assert color_at(seen, -6, 0) == approx([HALF, 0, HALF], abs=0.01)
    assert color_at(seen, 0, 3) == approx([HALF, 0, HALF], abs=0.01)
    assert [color_at(seen, x, 0) for x in (-3, 0, 3, 3.75, 6)] == [BLUE, [1, 0, 1], GREEN, RED, RED]


def test_text_is_drawn_where_it_is_measured_in_any_alphabet(runner):
    words = ["Hello", "Привет", "Ωμέγα", "été €"]
    texts = [
        at(y=3.75 - 2.5 * n) | {"Text": {"text": word, "size": 1.5}} for n, word in enumerate(words)
    ]
    seen = picture(runner, *texts)
    for n, word in enumerate(words):
        inked = np.flatnonzero(seen[50 * n : 50 * n + 50].max(axis=(0, 2)) > 0.5)
        width = runner.client.call("renderer.measure", {"text": word, "size": 30})["width"]
        assert [inked[0], inked[-1]] == approx([160 - width / 2, 160 + width / 2], abs=4), word

    # A box for an unknown character would make them all equally wide.
    def extent(text, **more):
        return runner.client.call("renderer.measure", {"text": text} | more)

    assert extent("Ж")["width"] > 1.5 * extent("\N{CYRILLIC SMALL LETTER GHE}")["width"]
    assert extent("one two", width=extent("one tw")["width"]) == extent("one\ntwo")
    assert extent("x" * 100, width=100)["width"] <= 100.01


def test_what_is_out_of_sight_is_culled_and_calls_do_not_grow_with_entities(runner):
    def counts(each):
        entities = [
            {
                "count": each,
                "components": at(x)
                | {"Mesh": {"shape": shape}, "Material": {"color": [x % 2, 1, 1, 1]}},
            }
            for x in (0, 1, 50)
            for shape in ("cube", "triangle")
        ]
        sprites = [
            {"count": each, "components": at(z=n) | {"Sprite": {"image": f"{n % 2}.png"}}}
            for n in range(4)
        ]
        # Its middle is outside the picture.
        edge = at(9, 3, scale=3) | {"Mesh": {}, "Material": {"color": [0, 1, 0, 1], "emission": 9}}
        seen = picture(runner, edge, *entities, *sprites)
        assert color_at(seen, 7.8, 3)[1] > 0.9
        found = runner.statistics()
        return found["meshes"], found["visible_meshes"], found["draw_calls"]

    # One call for each shape, and one for all sprites. A sky of one colour takes none.
    assert counts(1) == (7, 5, 3)
    assert counts(200) == (1201, 801, 3)


def test_children_are_drawn_where_their_parents_put_them(runner):
    parent = {"id": "arm", "components": at(1, rotation=[0, 0, 90], scale=2)}
    seen = picture(runner, parent, {"parent": "arm", "components": at(1.5) | flat(RED)})
    assert color_at(seen, 1.9, 3.9) == RED
    assert mask_of(seen, RED).sum() == approx(40**2, rel=0.06)


def test_headless_draws_nothing_until_asked_and_a_flag_brings_the_renderer(runner, make_game):
    runner.set([FLAT_CAMERA]).start().step(5)
    assert runner.statistics()["pictures"] == 0

    bare = make_game("bare")
    bare.configure(plugins=[])
    bare.holm("install")
    lock = bare.read("holm.lock")
    bare.holm("run", "--ticks", 1, "--locked", "--screenshot", bare.path / "sky.png")
    assert pixels_of(Image.open(bare.path / "sky.png")).shape == (720, 1280, 3)
    assert bare.read("holm.lock") == lock


def test_no_driver_is_a_message_that_says_what_to_install(runner):
    game = runner.set([FLAT_CAMERA]).game
    nothing = {"VK_ICD_FILENAMES": str(game.write("none.json", "{}"))}
    result = game.holm(
        "run", "--ticks", 1, "--screenshot", game.path / "a.png", env=nothing, status=1
    )
    assert "install your graphics card's, or mesa-vulkan-drivers" in result.output
    assert "the game plays without a window" in result.output
    assert not (game.path / "a.png").exists()


def test_numbers_that_make_no_sense_spoil_nothing_else(runner):
    odd = [
        at(value) | kind
        for value in ("NaN", "Infinity", 1e30)
        for kind in ({"Mesh": {}}, {"Sprite": {}}, {"Text": {"text": "a"}}, {"PointLight": {}})
    ]
    seen = picture(runner, *odd, at(scale=0) | {"Mesh": {"shape": 200}}, at(3) | flat(RED))
    assert mask_of(seen, RED).sum() == 400
    assert mask_of(seen, BLACK).sum() == 320 * 200 - 400


def test_the_game_goes_on_while_vulkan_starts_and_no_screenshot_is_lost(runner):
    game = runner.set([FLAT_CAMERA, at() | flat(RED)], resources=DARK).game
    [lavapipe, *_] = Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")
    driver = game.write("driver.json", lavapipe.read_text())
    client = runner.start(env={"VK_ICD_FILENAMES": str(driver)})
    [cube] = client.query("Mesh").entities
    with blocked(driver) as is_awaited:
        for n in range(18):
            client.set(cube, "Transform", {"position": [n / 3, 0, 0]})
            runner.running.holm("call", "renderer.screenshot", json.dumps({"path": f"{n}.png"}))
            client.step()
        runner.wait_until(is_awaited)
        assert not list(game.path.glob("*.png"))
    runner.close()
    for n in range(18):
        assert color_at(pixels_of(Image.open(game.path / f"{n}.png")), n / 3, 0) == RED


def test_a_screenshot_that_fails_raises(runner):
    game = runner.set([FLAT_CAMERA]).game
    client = runner.start(env={"VK_ICD_FILENAMES": str(game.write("none.json", "{}"))})
    for path in ("no-folder/a.png", "game.toml/a.png", "scenes", "", "a\0.png"):
        with pytest.raises(control.Refused, match="cannot write"):
            client.call("renderer.screenshot", {"path": path})
    old = game.write("old.png", "old")
    with pytest.raises(control.GameError, match="is not written: there is no driver"):
        client.screenshot(old)
    assert old.read_text() == "old"


def test_what_is_past_a_limit_is_reported_once(runner):
    Image.new("RGB", (2049, 1)).save(runner.game.write("assets/wide.png", ""))
    sprites = [at() | {"Sprite": {"image": name}} for name in ["wide.png", "wdie.png"]]
    picture(runner, *sprites, {"count": 1025, "components": at() | {"PointLight": {}}})
    runner.picture()
    said = runner.close()
    for words in (
        "only the nearest 1024 of the 1025 lights",
        'did you mean "wide.png"?',
    ):
        assert said.count(words) == 1, said


def test_the_manuals_scene_shows_its_orange_torus(runner):
    [scene] = snippets("graphics-scene")
    runner.set(json.loads(scene)["entities"]).start().step()
    red, _, blue = runner.picture().transpose(2, 0, 1)
    assert (red > blue + 0.2).any()
