"""Pictures of maps, beside those that Tiled's own tmxrasterizer draws."""

import json

import numpy as np
import pytest

from fixtures.scenes import DARK, GREEN, RED, at
from fixtures.snippets import snippets
from fixtures.tiled_writer import (
    THIRD_TURN,
    layer,
    noise,
    properties,
    rasterize,
    tag,
    tile_map,
    tile_set,
    write_image,
)

WIDTH, HEIGHT = 320, 200


def camera(x=WIDTH / 2, y=HEIGHT / 2, zoom=1):
    """Its centre is that many pixels from the map's top left corner."""
    lens = {"projection": "orthographic", "height": HEIGHT / 16 / zoom}
    return at(x / 16, -y / 16, 10) | {"Camera": lens}


class Viewer:
    """One game, which shows one map after another."""

    def __init__(self, runner, *entities):
        self.runner = runner
        self.game = runner.game
        self.count = 0
        scene = [camera(), at() | {"Tilemap": {}}, *entities]
        self.client = runner.set(scene, ["tilemap"], resources=DARK).start()
        self.camera, self.map = (
            self.client.query(each).entities[0] for each in ("Camera", "Tilemap")
        )

    def open(self, text, **settings):
        self.count += 1
        self.game.write(f"assets/{self.count}.tmx", text)
        self.client.set(self.map, "Tilemap", {"file": f"{self.count}.tmx", **settings})
        self.client.step()

    def picture(self, *place, **zoom):
        for name, fields in camera(*place, **zoom).items():
            self.client.set(self.camera, name, fields)
        return (self.runner.picture() * 255).round()

    def difference(self, *flags, corner=(0, 0)):
        """For each pixel. `corner` is where Tiled's picture starts."""
        wanted = rasterize(self.game, f"{self.count}.tmx", *flags)[:HEIGHT, :WIDTH]
        assert wanted.any(axis=2).mean() > 0.1
        seen = self.picture(corner[0] + WIDTH / 2, corner[1] + HEIGHT / 2)
        return np.abs(seen[: len(wanted), : len(wanted[0])] - wanted).max(axis=2)


@pytest.fixture
def viewer(runner):
    return Viewer(runner)


def scattered(seed, count, flips=8, side=7):
    random = np.random.default_rng(seed)
    tiles = random.integers(0, count + 1, (side, side))
    return np.where(tiles > 0, tiles | random.integers(0, flips, tiles.shape) << 29, 0)


def test_every_grid_is_drawn_as_tiled_draws_it(viewer):
    write_image(viewer.game, "small.png", noise(2 + 4 * 17, 2 + 2 * 17))
    write_image(viewer.game, "tall.png", noise(48, 32, seed=1, holes=0.3))
    small = tile_set("small.png", firstgid=1, margin=2, spacing=1)
    tall = tile_set("tall.png", tag("tileoffset", x=-2, y=4), size=(24, 32), firstgid=9)
    grids = [{"renderorder": each} for each in ("right-down", "right-up", "left-down", "left-up")]
    grids += [{"orientation": "isometric", "size": (24, 12)}]
    grids += [
        {
            "orientation": kind,
            "staggeraxis": axis,
            "staggerindex": index,
            "hexsidelength": 6,
            "size": (20, 14),
        }
        for kind in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    ]
    for seed, grid in enumerate(grids):
        tiles = scattered(seed, 10)
        if grid.get("orientation") == "hexagonal":
            tiles = np.where(tiles >> 29 & 1, tiles | THIRD_TURN, tiles)  # Half a turn is exact.
        viewer.open(tile_map(7, 7, small, tall, layer("ground", tiles), **grid))
        assert viewer.difference().max() == 0, grid

    # Other turns fall between pixels, so their tiles are smooth.
    ramp = np.dstack([*np.mgrid[0:256:8, 0:256:8], np.full((32, 32), 90), np.full((32, 32), 255)])
    write_image(viewer.game, "ramp.png", ramp)
    turns = [[1 | bits << 28 for bits in range(row, row + 4)] for row in range(0, 16, 4)]
    ramps = tile_set("ramp.png", size=(32, 32), firstgid=1)
    viewer.open(
        tile_map(
            4, 4, ramps, layer("a", turns), **grids[-1] | {"size": (48, 48), "hexsidelength": 40}
        )
    )
    assert (viewer.difference() > 16).mean() < 0.02


def test_layers_and_objects_are_drawn_as_tiled_draws_them(viewer):
    game = viewer.game
    keyed = noise(64, 32, seed=2)
    keyed[::2, ::3] = (255, 0, 255, 255)
    write_image(game, "keyed.png", keyed)
    write_image(game, "back.png", noise(50, 30, seed=3))
    write_image(game, "tree.png", noise(20, 36, seed=4, holes=0.2))
    write_image(game, "rock.png", noise(12, 10, seed=5))
    sheet = tile_set("keyed.png", firstgid=1, trans="ff00ff")
    images = [
        tag("tile", tag("image", source=name), id=n)
        for n, name in [(0, "tree.png"), (5, "rock.png")]
    ]

    def collection(**more):
        offset = tag("tileoffset", x=2, y=-2)
        return tag(
            "tileset",
            offset,
            *images,
            firstgid=20,
            name="things",
            tilewidth=20,
            tileheight=36,
            **more,
        )

    objects = [
        tag("object", gid=20, x=40, y=70, width=20, height=36),
        tag("object", gid=20 | 1 << 31, x=50, y=60, width=40, height=36),
        tag("object", gid=25 | 1 << 30, x=44, y=70, width=12, height=10),
        tag("object", gid=25, x=80, y=80, width=12, height=10, rotation=90),
        tag("object", gid=3, x=10, y=90, width=16, height=16, visible=0),
    ]
    group = tag(
        "group",
        layer("veil", scattered(1, 8), opacity=0.8, offsetx=3, offsety=1),
        layer("hidden", scattered(2, 8), visible=0),
        opacity=0.5,
        tintcolor="#80c0ff",
        offsetx=4,
    )
    for grid, order, alignment in [
        ({}, "topdown", "unspecified"),
        ({}, "index", "center"),
        ({"orientation": "isometric", "size": (32, 16)}, "index", "unspecified"),
    ]:
        layers = [
            tag("imagelayer", tag("image", source="back.png"), offsetx=5, offsety=7),
            layer("ground", np.where(scattered(4, 1) == 1, 25, scattered(3, 8))),
            tag("objectgroup", *objects, draworder=order),
        ]
        viewer.open(tile_map(7, 7, sheet, collection(objectalignment=alignment), *layers, **grid))
        assert viewer.difference().max() == 0, (grid, order)

    write_image(game, "plain.png", noise(64, 32, seed=6))
    viewer.open(
        tile_map(7, 7, tile_set("plain.png", firstgid=1), layer("ground", scattered(3, 8)), group)
    )
    assert viewer.difference().max() <= 3

    blocks = {(-16, -16): scattered(5, 8, side=16), (0, -16): scattered(6, 8, side=16)}
    viewer.open(tile_map(7, 7, sheet, layer("ground", blocks), infinite=1))
    assert viewer.difference(corner=(-256, -256)).max() == 0


def test_tiles_and_objects_are_animated_by_the_tick(viewer):
    write_image(viewer.game, "sheet.png", noise(64, 16))
    frames = [
        tag("frame", tileid=tile, duration=time) for tile, time in [(2, 100), (1, 200), (3, 100)]
    ]
    sheet = tile_set("sheet.png", tag("tile", tag("animation", *frames), id=0), firstgid=1)
    coin = tag("objectgroup", tag("object", gid=1, x=32, y=16, width=16, height=16))
    viewer.open(tile_map(3, 1, sheet, layer("water", [[1, 2, 0]]), coin))
    for tick, tile in [(3, 2), (9, 1), (21, 3), (27, 2)]:
        viewer.client.step(tick - viewer.client.status().tick)
        wanted = np.hstack([noise(64, 16)[:, 16 * n : 16 * n + 16, :3] for n in (tile, 1, tile)])
        assert (viewer.picture()[:16, :48] == wanted).all(), tick


def test_parallax_follows_the_camera(viewer):
    art = noise(16, 16)
    write_image(viewer.game, "art.png", art)
    half = {"parallaxx": 0.5, "parallaxy": 0.5}
    layers = [
        tag(
            "imagelayer",
            tag("image", source="art.png"),
            offsety=100,
            repeatx=1,
            parallaxx=0,
            parallaxy=0,
        ),
        tag("group", layer("far", [[1]], offsetx=100, offsety=20, parallaxx=0.5), **half),
        tag("objectgroup", tag("object", gid=1, x=200, y=66, width=16, height=16), **half),
    ]
    origin = {"parallaxoriginx": WIDTH / 2, "parallaxoriginy": HEIGHT / 2}
    viewer.open(tile_map(1, 1, tile_set("art.png", firstgid=1), *layers, **origin))
    for right, down in [(0, 0), (40, -20)]:
        wanted = np.zeros((HEIGHT, WIDTH, 3))
        wanted[100:116] = np.tile(art[..., :3], (1, WIDTH // 16, 1))
        for x, y in [(100 - right // 4, 20 - down // 2), (200 - right // 2, 50 - down // 2)]:
            wanted[y : y + 16, x : x + 16] = art[..., :3]
        assert (viewer.picture(WIDTH / 2 + right, HEIGHT / 2 + down) == wanted).all()


def test_a_large_map_has_no_seams_and_shows_a_set_tile(viewer):
    sheet = np.full((36, 36, 4), (255, 0, 0, 255))
    sheet[12:24, 12:24] = (0, 255, 0, 255)
    write_image(viewer.game, "sheet.png", sheet)
    ground = layer("ground", np.full((1000, 1000), 5), encoding="zlib")
    text = tile_map(
        1000, 1000, tile_set("sheet.png", size=(12, 12), firstgid=1), ground, size=(12, 12)
    )
    random = np.random.default_rng(7)
    for pixelated in (False, True):
        viewer.open(text, pixelated=pixelated)
        for zoom in (0.11, 0.37, 0.5, 1, 1.7, 9.3):
            for place in (random.uniform(2000, 10_000, 2), (6000.5, 6000.5)):
                assert (viewer.picture(*place, zoom=zoom) == (0, 255, 0)).all(), (zoom, place)

    assert (viewer.picture(6000, 6000, zoom=0.03) == (0, 255, 0)).all()

    viewer.client.call("tilemap.set", {"tiles": [{"column": 500, "row": 500, "tile": 1}]})
    assert (viewer.picture(6000, 6000)[..., 0] == 255).sum() == 12 * 12


def test_what_covers_the_view_spares_the_sky_and_no_more(viewer):
    sheet = np.full((16, 32, 4), (0, 255, 0, 255))
    sheet[5, 21, 3] = 0
    write_image(viewer.game, "sheet.png", sheet)
    write_image(viewer.game, "back.png", sheet[:, :16])
    viewer.client.set(None, "Environment", {"sky": [1, 0, 0], "horizon": [0.9, 0, 0]})

    def sky_and_calls(*place):
        sky = (viewer.picture(*place)[..., 0] > 200).sum()
        return sky, viewer.runner.statistics()["draw_calls"]

    viewer.open(tile_map(20, 13, tile_set("sheet.png", firstgid=1), layer("a", [[1] * 20] * 13)))
    assert sky_and_calls() == (0, 1)
    assert sky_and_calls(WIDTH / 2 + 1) == (HEIGHT, 2)
    for tile, sky in [(2, 1), (0, 256)]:
        viewer.client.call("tilemap.set", {"tiles": [{"column": 3, "row": 4, "tile": tile}]})
        assert sky_and_calls() == (sky, 2)
    for repeaty, wanted in [(1, (0, 1)), (0, (WIDTH * (HEIGHT - 16), 2))]:
        back = tag("imagelayer", tag("image", source="back.png"), repeatx=1, repeaty=repeaty)
        viewer.open(tile_map(1, 1, back))
        assert sky_and_calls() == wanted


def test_a_sprite_passes_behind_and_before_sorted_tiles(runner):
    write_image(runner.game, "tree.png", np.full((48, 16, 4), (0, 255, 0, 255)))
    hero = {"color": [1, 0, 0, 1], "pivot": [0.5, 1], "size": [1, 3], "sort_by_y": True}
    viewer = Viewer(runner, at(0.5, -3.9) | {"Sprite": hero}, at(1.5, -4.1) | {"Sprite": hero})
    trees = layer("trees", [[0, 0]] * 3 + [[1, 1]], properties({"sort_by_y": True, "layer": 0}))
    viewer.open(tile_map(2, 4, tile_set("tree.png", size=(16, 48), firstgid=1), trees))
    assert viewer.picture()[40, [8, 24]].tolist() == [[0, 255, 0], [255, 0, 0]]


def test_the_manuals_scenes(runner):
    sheet = noise(64, 32)
    write_image(runner.game, "sheet.png", sheet)
    write_image(runner.game, "bat.png", sheet[:8, :8])
    runner.game.write(
        "assets/cave.tmx", tile_map(1, 1, tile_set("sheet.png", firstgid=1), layer("a", [[2]]))
    )
    runner.set(json.loads(snippets("2d-scene")[0])["entities"], ["tilemap"]).start()
    picture = (runner.picture() * 255).round()
    assert (picture[4:20, :16] == sheet[:16, 16:32, :3]).all()
    assert (picture[80:88, 60:68] == sheet[:8, :8, :3]).all()

    runner.set([camera(), *json.loads(snippets("2d-tiles")[0])["entities"]], resources=DARK).start()
    wanted = np.hstack([sheet[:16, :32], 0 * sheet[:16, :16], sheet[16:, 48:]])
    assert ((runner.picture() * 255).round()[:16, :64] == wanted[..., :3]).all()


def test_a_window_follows_the_tiles_that_are_set(runner, desktop):
    sheet = np.full((16, 32, 4), (0, 255, 0, 255))
    sheet[:, 16:] = (255, 0, 0, 255)
    write_image(runner.game, "sheet.png", sheet)
    text = tile_map(2, 1, tile_set("sheet.png", firstgid=1), layer("a", [[1, 1]]))
    runner.game.write("assets/cave.tmx", text)
    runner.set([camera(), at() | {"Tilemap": {"file": "cave.tmx"}}], ["tilemap"], resources=DARK)
    client = desktop.start()

    def wait_for(green, red):
        wanted = [256 * green, 256 * red]
        runner.wait_until(lambda: [len(desktop.where(each)[0]) for each in (GREEN, RED)] == wanted)

    wait_for(2, 0)
    client.call("tilemap.set", {"tiles": [{"column": 1, "row": 0, "tile": 2}]})
    wait_for(1, 1)
    runner.kill("renderer")
    client.call("tilemap.set", {"tiles": [{"column": 0, "row": 0, "tile": 2}]})
    wait_for(0, 2)
    client.reset()
    wait_for(2, 0)
