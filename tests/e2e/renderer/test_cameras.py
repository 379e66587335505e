"""Several cameras, and those for pixel art: docs/graphics.md."""

import json

import numpy as np
from pytest import approx

from fixtures.pictures import assert_like
from fixtures.scenes import BLACK, BLUE, GREEN, RED, WHITE, at, color_at, flat, mask_of
from fixtures.snippets import snippets


def camera_at(x, y=0, **lens):
    return at(x, y, 10) | {"Camera": {"projection": "orthographic"} | lens}


def test_cameras_share_the_screen_by_viewport_and_priority(runner):
    walls = [
        at(100 * n, scale=[50, 50, 1]) | flat(color)
        for n, color in enumerate([RED, GREEN, BLUE, WHITE])
    ]
    seen = runner.show(
        *walls,
        camera_at(100, viewport=[1 / 3, 0, 2 / 3, 0.5], player=2),
        camera_at(200, viewport=[0.25, 0.25, 0.5, 0.5], priority=1),
        camera_at(300, viewport=[0.25, 0.25, 0.5, 0.5]),
        camera_at(300, viewport=[2, 0, "NaN", -1]),
        camera=camera_at(0, viewport=[0, 0, 1 / 3, 1], player=1),
    )
    expected = np.zeros((200, 320, 3))
    expected[:, :107], expected[:100, 107:], expected[50:150, 80:240] = RED, GREEN, BLUE
    assert (seen == expected).all()


def test_a_camera_draws_to_an_image_that_meshes_show_and_may_see_it(runner):
    screen = at(-3, scale=[4, 4, 0.1]) | {
        "Mesh": {},
        "Material": {"texture": "camera:far", "unlit": True},
    }
    mirror = at(3, scale=[4, 4, 0.1]) | {
        "Mesh": {},
        "Material": {"texture": "camera:own", "unlit": True},
    }
    seen = runner.show(
        screen,
        mirror,
        at(102.5, 2.5, scale=5) | flat(RED),
        at(3, 3, scale=[8, 2, 1]) | flat(GREEN),
        camera_at(100, target="far", target_size=[64, 64]),
        camera_at(3, target="own", height=8),
    )
    assert [color_at(seen, -3 + x, y) for x, y in ((1, 1), (-1, 1), (1, -1))] == [RED, BLACK, BLACK]
    assert [color_at(seen, 3, y) for y in (1.5, 0.75)] == [GREEN, BLACK]
    again = runner.picture()
    assert color_at(again, 3, 0.75) == GREEN
    assert_like(again, "camera-images")
    runner.game.holm("check")

    runner.change("Material", texture="camera:none")
    runner.running.wait_for_text('no camera draws the image "camera:none"')


def test_a_pixel_exact_camera_shows_whole_pixels_within_its_limits(runner):
    art = np.random.default_rng(1).integers(0, 2, (96, 128, 3))
    runner.put("art.png", art)
    sprite = at(4, 3, scale=[8, 6, 1]) | {"Sprite": {"image": "art.png", "pixelated": True}}
    # 56 pixels of art are to be seen, and 200 of the screen take 66 of them three times.
    lens = {"pixels_per_unit": 16, "height": 3.5, "limits": [0, 0, 8, 6]}
    zoomed = art.repeat(3, axis=0).repeat(3, axis=1)
    seen = runner.show(sprite, camera=camera_at(-50, 50, **lens))
    assert (seen == zoomed[:200, :320]).all()
    [camera] = runner.client.query("Camera").entities
    for x, y, left, top in [(50, -50, 64, 88), (4.013, 3.007, 33, 44)]:
        runner.client.set(camera, "Transform", {"position": [x, y, 10]})
        assert (runner.picture() == zoomed[top : top + 200, left : left + 320]).all()

    seen = runner.change("Camera", height=50, pixels_per_unit=0)
    columns = np.flatnonzero(~mask_of(seen, BLACK).all(axis=0))
    assert columns.mean() == approx(159.5, abs=1), "limits smaller than the view are in its middle"


def test_the_manuals_split_screen_has_two_views(runner):
    [scene] = map(json.loads, snippets("split-screen"))
    left, right = ({"components": each["components"]} for each in scene["entities"][:2])
    things = [
        at(each["components"]["Transform"]["position"][0], scale=3) | flat(color)
        for each, color in ((left, RED), (right, GREEN))
    ]
    runner.set([*scene["entities"], *things]).start()
    seen = runner.picture()
    assert [seen[100, 80].tolist(), seen[100, 240].tolist()] == [RED, GREEN]
