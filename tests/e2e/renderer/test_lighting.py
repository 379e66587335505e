"""Shadows, lamps, skies and what is done to the whole picture: docs/lighting.md."""

import json
import random

import numpy as np
import pytest
from pytest import approx

from fixtures.pictures import assert_like
from fixtures.scenes import (
    BLACK,
    BLUE,
    GREEN,
    MAGENTA,
    RED,
    WHITE,
    at,
    color_at,
    flat,
    linear,
    mask_of,
)
from fixtures.snippets import snippets

MATTE = {"Mesh": {}, "Material": {"roughness": 1}}
WALL = at(z=-0.5, scale=[30, 30, 1]) | MATTE
FLOOR = at(y=-0.5, scale=[400, 1, 400]) | MATTE
OVERVIEW = at(0, 5, 9, rotation=[-28, 0, 0]) | {"Camera": {}}


def radiance_file(rows):
    """A .hdr that is not compressed."""
    light = np.array(rows, float)
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    pixels = np.concatenate([light * 2.0 ** (8 - exponent), exponent + 128], axis=2)
    head = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(rows)} +X {len(rows[0])}\n"
    return head.encode() + pixels.astype(np.uint8).tobytes()


def test_cascades_make_near_shadows_sharp_and_reach_the_far_ones(runner):
    posts = [
        at(-1 - z / 4, 1 + z / 20, -z, scale=[0.1 + z / 20, 2 + z / 10, 0.1 + z / 20]) | MATTE
        for z in (0, 3, 10, 30, 90)
    ]
    sun = at(rotation=[-40, -90, 0]) | {"Sun": {"shadow_distance": 200, "intensity": 0.6}}
    camera = at(0, 1.5, 3, rotation=[-15, 0, 0]) | {"Camera": {}}

    def near_shadow(quality):
        seen = runner.show(FLOOR, sun, *posts, camera=camera, renderer=f'quality = "{quality}"')
        assert runner.statistics()["quality"] == quality
        return seen, seen[125:150, 160, 0].min()

    assert near_shadow("low")[1] > 0.2, "one map cannot show so thin a post"
    seen, darkest = near_shadow("high")
    assert darkest < 0.05
    assert_like(seen, "cascades")


def test_a_spot_light_has_a_cone_and_lamps_cast_shadows_every_way(runner):
    spot = {"angle": 30, "inner_angle": 20, "intensity": 8, "color": GREEN}
    seen = runner.show(WALL, at(0, 0, 6) | {"SpotLight": spot}, at(1, 0, 3, scale=0.4) | MATTE)
    greens = [color_at(seen, -x, 0)[1] for x in (0, 2, 3, 3.6)]
    assert greens[0] > greens[1] > 2 * greens[2] > greens[3] == 0
    assert color_at(seen, 2, 0) == BLACK
    assert color_at(runner.change("SpotLight", casts_shadow=False), 2, 0) == color_at(
        seen, -2.01, 0
    )

    # Each block is off the middle of another face of the lamp's cube.
    offsets = [
        (2, 0.5, 0.3),
        (-2, 0.5, -0.6),
        (0.4, 2, -0.5),
        (-0.5, -2, 0.4),
        (0.6, -0.4, -2),
        (-0.5, 0.6, 2),
    ]
    room = [
        at(*np.eye(3)[axis] * side, scale=np.where(np.eye(3)[axis], 1, 9).tolist()) | MATTE
        for axis in range(3)
        for side in (-4.5, 4.5)
    ]
    lamp = at() | {"PointLight": {"intensity": 8, "range": 20}}
    blocks = [at(*offset, scale=0.3) | MATTE for offset in offsets]
    cameras = []
    for n, (x, y, z) in enumerate(offsets):
        turn = [np.degrees(np.arctan2(y, np.hypot(x, z))), np.degrees(np.arctan2(-x, -z)), 0]
        lens = {"viewport": [n % 3 / 3, n // 3 / 2, 1 / 3, 1 / 2]}
        cameras.append(at(1.3 * x, 1.3 * y, 1.3 * z, rotation=turn) | {"Camera": lens})
    seen = runner.show(*room, lamp, *blocks, *cameras[1:], camera=cameras[0])
    for n in range(6):
        view = seen[100 * (n // 3) :, 107 * (n % 3) :][:100, :106, 0]
        assert view[45:55, 48:58].max() == 0, offsets[n]
        assert np.concatenate([view[:8], view[-8:]]).min() > 0.3, offsets[n]
    assert_like(seen, "lamp-shadows")


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_hundreds_of_lights_add_up_to_what_each_gives(runner, projection):
    chance = random.Random(3)
    lights = [
        (
            [chance.uniform(-14, 14), chance.uniform(0.3, 1), chance.uniform(-22, 10)],
            chance.randrange(3),
            chance.uniform(1, 2.5),
        )
        for _ in range(400)
    ]
    lamps = [
        at(*position)
        | {
            "PointLight": {
                "color": np.eye(3)[channel].tolist(),
                "intensity": 0.1,
                "range": reach,
                "casts_shadow": False,
            }
        }
        for position, channel, reach in lights
    ]
    camera = OVERVIEW | {"Camera": {"projection": projection}}
    seen = runner.show(FLOOR, *lamps, camera=camera, environment={"tone_mapping": "none"})

    pitch = np.radians(-28)
    forward, up = (
        np.array([0, np.sin(pitch), -np.cos(pitch)]),
        np.array([0, np.cos(pitch), np.sin(pitch)]),
    )
    rows, columns = np.mgrid[70:200, 0:320]
    aside = ((columns - 159.5)[..., None] * [1, 0, 0] + (99.5 - rows)[..., None] * up) / 100
    is_flat = projection == "orthographic"
    origins, rays = (
        [0, 5, 9] + 5 * aside * is_flat,
        forward + np.tan(np.pi / 6) * aside * (not is_flat),
    )
    points = origins - rays * origins[..., 1:2] / rays[..., 1:2]
    expected = np.zeros(points.shape)
    for position, channel, reach in lights:
        squared = ((points - position) ** 2).sum(axis=2)
        window = np.clip(1 - (squared / reach**2) ** 2, 0, 1)
        expected[..., channel] += 0.1 * position[1] * window**2 / squared**1.5
    # The rest is gloss.
    assert np.abs(linear(seen[70:]) - expected.clip(0, 1)).max() < 0.04
    assert_like(seen, f"lights-{projection}")


def test_occlusion_darkens_corners_and_nothing_flat(runner):
    things = [
        FLOOR,
        at(-2, 1, scale=2) | MATTE,
        at(2, 1, scale=2) | MATTE | {"Mesh": {"shape": "sphere"}},
    ]
    plain = runner.show(*things, camera=OVERVIEW, environment={"ambient": [0.7] * 3})
    seen = runner.change("Environment", occlusion=1, occlusion_radius=1.5)
    darkening = (plain - seen)[:, :, 0]
    assert darkening.min() >= 0
    assert darkening[112:118, 110:130].max() > 0.1
    assert darkening[160:].max() < 0.01
    assert_like(seen, "occlusion")


def test_a_panorama_is_the_sky_lights_the_scene_and_is_mirrored(runner):
    # Behind, to the left, ahead and to the right, each in a quarter.
    around = np.roll(np.repeat([BLUE, GREEN, RED, WHITE], 16, axis=0), -8, axis=0)
    runner.put("sky.png", [around] * 24 + [[BLACK] * 64] * 8)
    balls = [
        at(x, scale=3) | {"Mesh": {"shape": "sphere"}, "Material": surface}
        for x, surface in (
            (-4, {"metallic": 1, "roughness": 0}),
            (0, {"metallic": 1, "roughness": 0.5}),
            (4, {"roughness": 1}),
        )
    ]
    seen = runner.show(*balls, environment={"sky_image": "sky.png", "tone_mapping": "none"})
    assert color_at(seen, 0, 3) == RED
    mirror = [color_at(seen, -4 + x, y) for x, y in ((0, 0), (-1.06, 0), (1.06, 0), (0, -1.06))]
    assert np.array(mirror) == approx(np.array([BLUE, GREEN, WHITE, BLACK]), abs=0.03)
    red, _, blue = color_at(seen, 4, 0)
    assert blue > red + 0.2
    assert_like(seen, "panorama")

    turned = runner.change("Environment", sky_rotation=90)
    assert color_at(turned, 0, 3) == WHITE
    assert color_at(turned, -4, 0) == approx(GREEN, abs=0.03)

    # Even light comes back whole from white, and a .hdr has more than a picture can.
    runner.put("even.hdr", radiance_file([[[4, 2, 1]] * 4] * 2))
    even = runner.change("Environment", sky_image="even.hdr", exposure=0.125)
    for x in (-4, 0, 4, 7):
        assert linear(color_at(even, x, 0.5)) == approx([0.5, 0.25, 0.125], abs=0.01)

    runner.put("even.hdr", b"#?RADIANCE\nnonsense")
    assert mask_of(runner.picture(), MAGENTA).any()
    runner.running.wait_for_text('the sky "even.hdr" cannot be used: it is not a whole')


def test_bloom_tone_mapping_and_the_vignette(runner):
    glows = [
        at(2 * n - 7, 2)
        | {"Mesh": {}, "Material": {"color": [1, 0.6, 0.3, 1], "emission": 2 ** (n - 3)}}
        for n in range(8)
    ]
    exact = [at(-6, -3) | flat([0.8, 1, 0.4]), at(-4, -3) | {"Sprite": {"color": [0.8, 1, 0.4, 1]}}]
    plain = runner.show(*glows, *exact)
    for curve in ("aces", "agx", "reinhard", "none", "neutral"):
        seen = runner.change("Environment", tone_mapping=curve)
        assert color_at(seen, -6, -3) == color_at(seen, -4, -3) == [0.8, 1, 0.4]
        steps = [sum(color_at(seen, 2 * n - 7, 2)) for n in range(8)]
        assert steps == sorted(steps)
        if curve == "reinhard":
            assert linear([color_at(seen, x, 2)[0] for x in (-1, 3)]) == approx(
                [0.5, 0.8], abs=0.01
            )
        assert_like(seen, f"tones-{curve}")

    seen = runner.change("Environment", bloom=0.5)
    assert color_at(seen, 7, 1.2)[0] > color_at(seen, 7, 0.4)[0] > 0.1
    assert (seen[140:, :60] - plain[140:, :60]).max() < 0.02, "what is not bright glows"
    assert_like(seen, "bloom")

    seen = runner.change("Environment", bloom=0, vignette=1, vignette_color=BLUE)
    assert seen[0, 0] == approx(BLUE, abs=0.01)
    assert color_at(seen, 0, 0) == BLACK
    assert_like(seen, "vignette")


def test_the_manuals_scene_has_a_sky_that_lights_it(runner):
    [scene] = map(json.loads, snippets("lighting-scene"))
    runner.put(scene["resources"]["Environment"]["sky_image"], radiance_file([[[0, 0, 0.5]] * 2]))
    runner.set(scene["entities"], resources=scene["resources"]).start()
    red, _, blue = runner.picture().transpose(2, 0, 1)
    assert (blue > 0.3).mean() > 0.9
    assert (red > 0.5).any()
