"""Sprites: their size, place and order, and the regions and images that they show."""

import numpy as np

from fixtures.scenes import DARK, at, flat
from fixtures.tiled_writer import noise, write_image

WIDTH, HEIGHT = 320, 200
# A unit is a pixel, and the origin is the top left corner.
CAMERA = at(WIDTH / 2, -HEIGHT / 2, 10) | {
    "Camera": {"projection": "orthographic", "height": HEIGHT}
}
# A mesh takes the picture through the passes for 3D.
BACKDROP = at(z=-5, scale=(1000, 1000, 1)) | flat([0, 0, 0])


def sprite(x, y, image="", **fields):
    exact = {"pivot": [0, 0], "pixels_per_unit": 1, "pixelated": True}
    return at(x, -y) | {"Sprite": {"image": image, **exact, **fields}}


def picture_of(runner, *entities):
    runner.set([CAMERA, *entities], resources=DARK).start()
    return (runner.picture() * 255).round()


def test_size_pivot_and_flips(runner):
    art = noise(12, 8)
    write_image(runner.game, "art.png", art)
    art = art[..., :3]
    cases = [
        ({}, (0, 0), art),
        ({"pivot": [0.5, 1]}, (-6, -8), art),
        ({"flip_x": True}, (0, 0), art[:, ::-1]),
        ({"flip_y": True, "pivot": [1, 0]}, (-12, 0), art[::-1]),
        ({"pixels_per_unit": 0.5}, (0, 0), art.repeat(2, 0).repeat(2, 1)),
        ({"size": [24, 8]}, (0, 0), art.repeat(2, 1)),
        ({"region": [1 / 3, 0.25, 0.5, 0.5]}, (0, 0), art[2:6, 4:10]),
        (
            {"color_key": [*art[0, 0] / 255, 1]},
            (0, 0),
            art * (art != art[0, 0]).any(2, keepdims=True),
        ),
    ]
    wanted = np.zeros((HEIGHT, WIDTH, 3))
    for n, (_, (x, y), pixels) in enumerate(cases):
        wanted[20 + y :, 20 + 36 * n + x :][: len(pixels), : len(pixels[0])] = pixels
    sprites = [sprite(20 + 36 * n, 20, "art.png", **case[0]) for n, case in enumerate(cases)]
    assert (picture_of(runner, *sprites) == wanted).all()
    assert np.abs(picture_of(runner, BACKDROP, *sprites) - wanted).max() <= 1


def test_sprites_are_sorted_by_layer_y_and_order(runner):
    def pair(x, red, green):
        shared = {"size": [20, 20]}
        return [
            sprite(x, 20, color=[1, 0, 0, 1], **shared, **red),
            sprite(x, 10, color=[0, 1, 0, 1], **shared, **green),
        ]

    by_y = {"sort_by_y": True}
    cases = [
        ({}, {}),
        (by_y, by_y),
        (by_y, by_y | {"layer": 1}),
        ({"order": 1}, {}),
        (by_y, by_y | {"order": 1}),
    ]
    picture = picture_of(
        runner, *[each for n, case in enumerate(cases) for each in pair(30 * n, *case)]
    )
    assert [picture[25, 30 * n + 10].argmax() for n in range(5)] == [1, 0, 1, 0, 0]


def test_a_region_shows_nothing_of_its_neighbours(runner):
    sheet = np.full((100, 101, 4), (255, 0, 0, 255))
    sheet[37:62, 29:70] = (0, 255, 0, 255)
    write_image(runner.game, "sheet.png", sheet)
    region = [29 / 101, 0.37, 41 / 101, 0.25]
    sprites = [
        sprite(
            3.3 + 35 * n,
            10.3 + 45 * row,
            "sheet.png",
            region=region,
            size=[side, side],
            pixelated=row % 2 == 0,
        )
        for n, side in enumerate([1.2, 2, 3, 5, 7.5, 11, 17, 23, 34])
        for row in range(4)
    ]
    for each in sprites[2::4] + sprites[3::4]:
        each["Transform"]["rotation"] = [50, 20, 10]
    for picture in (picture_of(runner, *sprites), picture_of(runner, BACKDROP, *sprites)):
        assert picture[..., 0].max() == 0
        assert (picture[..., 1] == 255).sum() > 4000


def test_many_and_large_images_are_exact(runner):
    """Together they have more than 4,096 by 4,096 pixels."""
    sizes = [(8192, 64), (2100, 2100)] + [(1000, 1000)] * 17
    wanted = np.zeros((HEIGHT, WIDTH, 3))
    sprites = []
    for n, (width, height) in enumerate(sizes):
        pixels = np.zeros((height, width, 4), np.uint8)
        pixels[-16:, -16:] = noise(16, 16, seed=n)
        write_image(runner.game, f"{n}.png", pixels)
        region = [1 - 16 / width, 1 - 16 / height, 16 / width, 16 / height]
        sprites.append(sprite(16 * n, 0, f"{n}.png", region=region))
        wanted[:16, 16 * n : 16 * n + 16] = pixels[-16:, -16:, :3]
    assert (picture_of(runner, *sprites) == wanted).all()
    assert "[renderer]" not in runner.close()


def test_a_sprite_shows_what_a_camera_draws(runner):
    art = noise(8, 8)
    write_image(runner.game, "art.png", art)
    lens = {"projection": "orthographic", "height": 8, "target": "far", "target_size": [8, 8]}
    far = [at(1004, -4, 10) | {"Camera": lens}, sprite(1000, 0, "art.png")]
    for more in ([], [{"TileSet": {}}]):  # With that, the numbers of sRGB are blended.
        picture = picture_of(runner, *far, sprite(0, 0, "camera:far"), *more)
        assert np.abs(picture[:8, :8] - art[..., :3]).max() <= 1
