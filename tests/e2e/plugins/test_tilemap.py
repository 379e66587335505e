"""Maps in the world: their tiles, objects and colliders, and what outlasts a fault."""

import json

import numpy as np
import pytest
from holm import control
from pytest import approx

from fixtures.games import ROOT
from fixtures.networks import Server
from fixtures.scenes import at
from fixtures.snippets import snippets
from fixtures.tiled_writer import (
    DIAGONAL,
    FLIP_X,
    FLIP_Y,
    export,
    layer,
    noise,
    properties,
    solid,
    tag,
    tile_map,
    tile_set,
    write_image,
)

WALL, SLOPE, LEDGE, GRASS, STEP = 1, 2, 3, 4, 5
TILES = tile_set(
    "sheet.png",
    solid(0, type="wall", values={"hardness": 3}),
    solid(1, tag("object", tag("polygon", points="0,16 16,0 16,16"))),
    solid(2, tag("object", width=16, height=4), values={"one_way": True}),
    solid(4, tag("object", tag("polygon", points="0,0 8,0 8,8 16,8 16,16 0,16"))),
    firstgid=1,
)

RULES = """
    import holm

    @holm.component
    class Health:
        now: holm.i16 = 10
        most: holm.i16 = 10

    @holm.component
    class Door:
        key: holm.Entity = 0
        sound: str = ""
        locked: bool = False

    @holm.component
    class Shiny:
        pass
"""

# It digs and builds at random, through one of each of the package's calls.
MINER = """
    import holm
    from deps import tilemap

    @holm.system(asks=[tilemap.get, tilemap.locate], commands=True)
    def dig(ctx: holm.Context) -> None:
        x, y = ctx.tick * 7 % 61 - 20.5, ctx.tick * 3 % 5 - 3.5
        cell = ctx.ask(tilemap.locate, tilemap.MapPoint(position=(x, y, 0))).value
        was = ctx.ask(tilemap.get, cell).value.tile
        tiles = [tilemap.PlacedTile(cell.column, cell.row, 0 if was else 1)]
        ctx.commands.transact(tilemap.set(tilemap.TileEdit(tiles=tiles)))
"""

MASON = """
    use deps::tilemap::{self, Cell, PlacedTile, TileEdit};
    use holm::prelude::*;

    #[system]
    fn copy(get: Ask<tilemap::get>, mut commands: Commands) -> Result<(), holm::NoAnswer> {
        let tile = get.one(Cell::default())?.tile;
        let tiles = [PlacedTile { column: 1, row: 0, tile }].into_iter().collect();
        let edit = TileEdit { tiles, ..Default::default() };
        commands.transact(Transaction::new().call::<tilemap::set>(edit));
        Ok(())
    }

    holm::main!();
"""


def prepare(runner, text, *entities, plugins=("tilemap",), settings=""):
    write_image(runner.game, "sheet.png", noise(64, 32))
    runner.game.write("assets/cave.tmx", text)
    cave = at() | {"Tilemap": {"file": "cave.tmx"}}
    return runner.set([cave, *entities], plugins, settings)


def tiles_of(client, columns, rows, **where):
    def get(column, row):
        return client.call("tilemap.get", {"column": column, "row": row, **where})["tile"]

    return [[get(column, row) for column in columns] for row in rows]


def put(client, *tiles, **where):
    placed = [dict(zip(("column", "row", "tile"), each, strict=True)) for each in tiles]
    client.call("tilemap.set", {"tiles": placed, **where})


def objects_of(runner):
    """Each one's components by their short names, and its `id` in the world, by its ID in Tiled."""
    everything = runner.running.holm("query", "--json").json()["entities"]
    named = [
        {name.split(".")[1]: value for name, value in each["components"].items()}
        | {"id": each["id"]}
        for each in everything
    ]
    return {each["MapObject"]["id"]: each for each in named if "MapObject" in each}


def cell_grids(runner):
    """The tiles that are not 0, by the name of their layer, and their column and row."""
    names = {
        chunk["entity"]: each["name"]
        for each in runner.values("MapLayer")
        for chunk in each["chunks"]
    }
    found = {}
    for each in runner.running.holm("query", "--json", "TileChunk").json()["entities"]:
        chunk = each["components"]["renderer.TileChunk"]
        for i, tile in enumerate(chunk["tiles"]):
            cell = (chunk["column"] * 32 + i % 32, chunk["row"] * 32 + i // 32)
            found.setdefault(names[each["id"]], {}).update({cell: tile} if tile else {})
    return found


def test_every_encoding_and_format_gives_the_same_tiles(runner):
    random = np.random.default_rng(1)
    tiles = random.integers(1, 9, (35, 40)) | random.integers(0, 8, (35, 40)) << 29
    tiles[random.random(tiles.shape) < 0.3] = 0
    encodings = ["csv", "xml", "base64", "zlib", "gzip", "zstd"]
    outside = tag("tileset", firstgid=1, source="../sets/own.tsx")

    def text(prefix, content, **more):
        layers = [layer(prefix + each, content, encoding=each) for each in encodings]
        return tile_map(40, 35, outside, *layers, **more)

    game = runner.game
    write_image(game, "sheet.png", noise(64, 32))
    game.write("assets/sets/own.tsx", tile_set("../sheet.png"))
    game.write("assets/maps/a.tmx", text("a", tiles))
    pieces = {(-16, -16): tiles[:16, :16], (32, 0): tiles[16:32, :16]}
    game.write("assets/maps/b.tmx", text("b", pieces, infinite=1))
    # As an editor on Windows may leave it.
    game.write("assets/maps/c.tmx", "").write_bytes(
        text("c", tiles).replace("\n", "\r\n").encode("utf-8-sig")
    )
    export(game, "tileset", "sets/own.tsx", "sets/own.tsj")
    for name, source in [
        ("d", layer("dzlib", tiles, encoding="zlib")),
        ("e", layer("ecsv", pieces)),
    ]:
        game.write(
            "assets/maps/source.tmx", tile_map(40, 35, outside, source, infinite=int(name == "e"))
        )
        export(game, "map", "maps/source.tmx", f"maps/{name}.tmj")
        game.replace(f"assets/maps/{name}.tmj", "own.tsx", "own.tsj")
    files = ["a.tmx", "b.tmx", "c.tmx", "d.tmj", "e.tmj"]
    runner.set(
        [at() | {"Tilemap": {"file": f"maps/{name}"}} for name in files], ["tilemap"]
    ).start()

    def cells(blocks):
        return {
            (left + x, top + y): tile
            for (left, top), rows in blocks.items()
            for (y, x), tile in np.ndenumerate(rows)
            if tile
        }

    grids = cell_grids(runner)
    assert len(grids) == 3 * len(encodings) + 2
    for name, grid in grids.items():
        assert grid == cells(pieces if name[0] in "be" else {(0, 0): tiles}), name
    assert "[tilemap]" not in runner.close()


def test_code_reads_sets_and_locates_tiles(runner):
    text = tile_map(
        40, 2, TILES, layer("ground", [[WALL, GRASS] + [0] * 38] * 2), layer("top", [[0] * 40] * 2)
    )
    client = prepare(runner, text).start()
    wall = client.call("tilemap.get", {"column": 0, "row": 1})
    assert (wall["kind"], list(wall["position"])) == ("wall", [0.5, -1.5, 0])
    assert list(wall["properties"]) == [{"name": "hardness", "value": "3"}]

    put(client, (0, 0, 0), (1, 1, WALL | FLIP_X), (39, 0, GRASS))
    put(client, (1, 0, SLOPE), layer="top")
    assert tiles_of(client, [0, 1, 39], [0, 1]) == [[0, GRASS, GRASS], [WALL, WALL | FLIP_X, 0]]
    assert tiles_of(client, [0, 1, -1], [0], layer="top") == [[0, SLOPE, 0]]

    for tile, where, cause in [
        ((40, 0, WALL), {}, "outside the map, which is 40 by 2"),
        ((0, 0, 9), {}, "no tile set of the map has the tile 9"),
        ((0, 0, WALL), {"layer": "grund"}, 'did you mean "ground"'),
    ]:
        with pytest.raises(control.Refused, match=cause):
            put(client, (0, 1, 0), tile, **where)
    assert tiles_of(client, [0], [1]) == [[WALL]]


def test_a_point_is_in_the_cell_that_is_drawn_there(runner):
    grids = [{}, {"orientation": "isometric"}] + [
        {"orientation": kind, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 8}
        for kind in ("staggered", "hexagonal")
        for axis, index in (("x", "odd"), ("y", "even"))
    ]
    maps = []
    for n, grid in enumerate(grids):
        text = tile_map(4, 4, layer("ground", [[0] * 4] * 4), size=(32, 16), **grid)
        runner.game.write(f"assets/{n}.tmx", text)
        maps.append(at(3, 5, rotation=(0, 0, 90), scale=2) | {"Tilemap": {"file": f"{n}.tmx"}})
    client = runner.set(maps, ["tilemap"]).start()
    random = np.random.default_rng(2)
    for entity, grid in zip(client.query("Tilemap").entities.tolist(), grids, strict=True):
        # The corners of a cell, in halves of its width and height.
        side = (
            0
            if grid.get("orientation") != "hexagonal"
            else 0.25
            if grid["staggeraxis"] == "x"
            else 0.5
        )
        corners = [(side, 1), (1, 0)] if grid.get("staggeraxis") == "x" else [(0, 1), (1, side)]
        for _ in range(12):
            column, row = random.integers(-3, 6, 2).tolist()
            centre = client.call("tilemap.get", {"map": entity, "column": column, "row": row})[
                "position"
            ]
            x, y = np.multiply(
                corners[random.integers(2)] if grid else (1, 1), random.choice([-0.97, 0.97], 2)
            )
            point = [centre[0] - y, centre[1] + 2 * x, 0]
            cell = client.call("tilemap.locate", {"map": entity, "position": point})
            assert (cell["column"], cell["row"]) == (column, row), grid


def things(*objects):
    return tile_map(8, 8, TILES, tag("objectgroup", *objects, offsetx=16))


def test_objects_become_entities(runner):
    game = runner.game
    game.add_package("rules", {"plugin.py": RULES})
    orc = at(z=1, scale=2) | {"Health": {"now": 30, "most": 30}, "Sprite": {"color": [0, 1, 0, 1]}}
    game.write("prefabs/orc.json", json.dumps({"entities": [{"components": orc}]}))
    chest = tag(
        "object", properties({"Health.now": 1, "Health.most": 2}), gid=4 | FLIP_X, name="chest"
    )
    game.write("assets/kit/own.tsx", tile_set("../sheet.png"))
    game.write(
        "assets/kit/chest.tx", tag("template", tag("tileset", firstgid=1, source="own.tsx"), chest)
    )
    door = {"key": ("object", 3), "sound": ("file", "kit/creak.wav"), "locked": True, "note": "old"}
    faults = {"Health.nwo": 1, "Health.now": 70_000, "Helth.now": 1, "Door.key": ("object", 99)}
    text = things(
        tag(
            "object",
            properties({"Health.now": 5}),
            id=1,
            type="orc",
            name="Grub",
            gid=1,
            x=16,
            y=32,
        ),
        tag(
            "object",
            properties(door),
            id=2,
            class_="Door",
            x=0,
            y=0,
            width=32,
            height=16,
            rotation=90,
        ),
        tag(
            "object",
            properties({"Health.now": 7, "Shiny": True}),
            id=3,
            template="kit/chest.tx",
            x=0,
            y=64,
        ),
        tag("object", tag("polyline", points="0,0 16,32"), id=4, type="route", x=16, y=16),
        tag(
            "object",
            properties({"Health": {"now": 4}, "PointLight.color": ("color", "#ffff0000")}),
            id=5,
        ),
        tag("object", properties(faults), id=6, type="Dor"),
        tag("object", id=7, gid=1, x=0, y=16, width=32, height=48),
    )
    prepare(runner, text, plugins=["tilemap", "plugins/*"])
    export(game, "map", "cave.tmx", "cave.tmj")
    game.replace("assets/cave.tmj", '"type":""', '"class":""')
    runner.start()
    found = objects_of(runner)

    assert found[1]["Transform"] == {
        "position": [2, -2, 1],
        "rotation": [0, 0, 0],
        "scale": [2, 2, 2],
    }
    assert (found[1]["Health"], found[1]["Name"]) == ({"now": 5, "most": 30}, {"text": "Grub"})
    assert (found[1]["Sprite"]["image"], found[1]["Sprite"]["layer"]) == ("", -1000)
    assert found[2]["Door"] == {"key": found[3]["id"], "sound": "kit/creak.wav", "locked": True}
    assert found[2]["Transform"]["position"] == approx([0.5, -1, 0])
    assert (found[2]["Transform"]["rotation"], found[2]["MapObject"]["size"]) == (
        [0, 0, -90],
        [2, 1],
    )
    assert {"name": "note", "value": "old"} in found[2]["MapObject"]["properties"]
    assert (found[3]["Health"], found[3]["Shiny"]) == ({"now": 7, "most": 2}, {})
    sprite = found[3]["Sprite"]
    assert (sprite["image"], sprite["region"], sprite["flip_x"]) == (
        "sheet.png",
        [0.75, 0, 0.25, 0.5],
        True,
    )
    assert (found[4]["MapObject"]["kind"], found[4]["MapObject"]["points"]) == (
        "route",
        [[0, 0], [1, -2]],
    )
    assert (found[5]["Health"]["now"], found[5]["PointLight"]["color"]) == (4, [1, 0, 0])
    assert (found[7]["MapObject"]["kind"], found[7]["Sprite"]["size"]) == ("wall", [32, 48])

    # The same from JSON, of which Tiled 1.8 has left out the door's class.
    (cave,) = runner.client.query("Tilemap").entities.tolist()
    runner.client.set(cave, "Tilemap", {"file": "cave.tmj"})
    runner.client.step()
    again = objects_of(runner)
    assert again[1]["id"] != found[1]["id"]
    for number in (1, 3, 4, 5, 7):
        for name in found[number].keys() - {"id", "Global"}:
            assert again[number][name] == found[number][name]

    assert "holm:" not in runner.running.errors
    output = runner.close()
    line = text[: text.index('name="Health.nwo"')].count("\n") + 1
    assert (
        f'cave.tmx:{line}: the property "Health.nwo": there is no field "nwo"; did you mean "now"?'
        in output
    )
    assert 'the property "Health.now": 70000' in output
    assert 'the game has no component "Helth"; did you mean "rules.Health"?' in output
    assert '"99" is not the ID of an object in this map' in output
    assert (
        'the class "Dor": there is no such prefab or component; did you mean "rules.Door"?'
        in output
    )
    assert "route" not in output


def test_a_changed_file_keeps_what_the_game_has_done(runner):
    def text(right, moved):
        follower = tag("object", properties({"Door.key": ("object", 2)}), id=3)
        objects = tag("objectgroup", tag("object", id=1), tag("object", id=2, x=moved), follower)
        return tile_map(2, 1, TILES, layer("ground", [[WALL, right]], id=1), objects)

    runner.game.add_package("rules", {"plugin.py": RULES})
    client = prepare(runner, text(WALL, 0), plugins=["tilemap", "plugins/*"]).start()
    put(client, (0, 0, SLOPE))
    before = objects_of(runner)

    def after_a_tick(condition):
        return runner.wait_until(lambda: client.step() and condition())

    runner.game.write("assets/cave.tmx", text(GRASS, 32)[:-30])
    after_a_tick(lambda: "it is not whole XML" in runner.running.output)
    runner.kill("tilemap")
    client.step()
    assert tiles_of(client, [0, 1], [0]) == [[SLOPE, WALL]]

    runner.game.write("assets/cave.tmx", text(GRASS, 32))
    after_a_tick(lambda: tiles_of(client, [0, 1], [0]) == [[SLOPE, GRASS]])
    after = objects_of(runner)
    assert len(client.query("MapObject").entities) == 3
    assert after[1]["id"] == before[1]["id"]
    assert (after[2]["Transform"]["position"], after[3]["Door"]["key"]) == (
        [2, 0, 0],
        after[2]["id"],
    )

    client.set(client.query("Tilemap").entities[0], "Tilemap", {"file": ""})
    client.step()
    assert [len(client.query(each).entities) for each in ("Transform", "TileChunk")] == [1, 0]


def test_collision_shapes_become_merged_colliders(runner):
    rows = np.zeros((8, 24), np.uint32)
    rows[6:] = WALL
    rows[2:4, 2:5] = LEDGE
    rows[5, 8:20:2] = [SLOPE, SLOPE | FLIP_X, SLOPE | FLIP_Y, STEP, STEP | DIAGONAL | FLIP_X, GRASS]
    zone = tag(
        "object", properties({"Collider.trigger": True}), id=1, x=320, y=16, width=32, height=16
    )
    crate = tag("object", properties({"Body": True}), id=2, gid=WALL, x=352, y=64)
    text = tile_map(
        24,
        8,
        TILES,
        layer("ground", rows, properties({"Collider.friction": 0.25})),
        layer("painted", np.full_like(rows, WALL), properties({"collides": False})),
        tag("objectgroup", zone, crate),
    )
    ball = at(3.5, -4.6) | {
        "Collider": {"shape": "sphere", "size": [0.5] * 3},
        "Body": {"velocity": [0, 9, 0]},
    }
    settings = '[options.physics]\nplane = "xy"'
    client = prepare(runner, text, ball, plugins=["tilemap", "physics"], settings=settings).start()

    def boxes():
        all = [each for each in runner.values("Collider") if each["shape"] == "cube"]
        return sorted(
            (*each["size"][:2], each["one_way"]) for each in all if each["friction"] == 0.25
        )

    def height_at(x):
        return client.call("physics.cast", {"origin": [x, -4.2, 0], "direction": [0, -1, 0]})[
            "point"
        ][1]

    assert boxes() == [(3, 0.25, True), (3, 0.25, True), (24, 2, False)]
    heights = {8.25: -5.75, 10.25: -5.25, 12.25: -5, 14.25: -5, 14.75: -5.5, 16.75: -5, 18.5: -6}
    assert {x: height_at(x) for x in heights} == approx(heights, abs=1e-3)
    trigger = objects_of(runner)[1]
    assert (trigger["Collider"]["trigger"], trigger["Collider"]["size"][:2]) == (True, [2, 1])

    client.step(240)
    assert runner.values("Transform", "Body")[0]["position"][1] == approx(-1.75, abs=0.02)
    assert objects_of(runner)[2]["Transform"]["position"][1] == approx(-6, abs=0.02)

    colliders = set(client.query("Collider").entities.tolist())
    put(client, (0, 6, 0))
    assert height_at(0.5) == approx(-7)
    assert boxes()[2:] == [(23, 1, False), (24, 1, False)]
    assert len(colliders - set(client.query("Collider").entities.tolist())) == 1


def test_the_manuals_miner_digs(runner):
    runner.game.add_package("miner", {"plugin.py": snippets("2d-miner")[0]}, deps=["tilemap"])
    text = tile_map(2, 2, TILES, layer("ground", [[0, 0], [WALL, GRASS]]))
    miners = [at(x, -0.5) | {"Miner": {}} for x in (0.5, 1.5)]
    client = prepare(runner, text, *miners, plugins=["plugins/*"]).start()
    client.step()
    assert tiles_of(client, [0, 1], [1]) == [[0, GRASS]]


def test_rust_reads_and_sets_tiles(runner):
    cargo = (ROOT / "tools/scaffold/templates/rust/Cargo.toml").read_text()
    cargo = cargo.replace("my-plugin", "mason")
    runner.game.add_package("mason", {"Cargo.toml": cargo, "src/main.rs": MASON}, deps=["tilemap"])
    text = tile_map(2, 1, TILES, layer("ground", [[GRASS, 0]]))
    client = prepare(runner, text, plugins=["plugins/*"]).start()
    client.step()
    assert tiles_of(client, [0, 1], [0]) == [[GRASS, GRASS]]


def mine(runner):
    runner.game.add_package("miner", {"plugin.py": MINER}, deps=["tilemap"])
    crate = tag("objectgroup", tag("object", properties({"Body": True}), id=1, gid=WALL, x=32, y=0))
    text = tile_map(8, 8, TILES, layer("ground", {(0, 2): [[WALL] * 16] * 2}), crate, infinite=1)
    return prepare(runner, text, plugins=["physics", "plugins/*"])


def test_kills_a_swap_and_a_save_change_nothing(runner):
    client = mine(runner).start()
    client.step(60)
    calm = client.status()
    assert len(client.query("TileChunk").entities) == 6

    client = runner.start()
    client.step(10)
    runner.kill("tilemap")
    client.step(10)
    runner.game.replace("plugins/miner/plugin.py", "import holm", "import holm  # Again.")
    watch = runner.game.spawn("watch")
    runner.wait_until(lambda: runner.running.plugin("miner")["swaps"] == 1)
    watch.process.terminate()
    watch.wait(None)
    client.step(10)
    client.save(runner.game.path / "half.save")
    client = runner.start("--headless", "--paused", "--load", runner.game.path / "half.save")
    client.step(30)
    assert (client.status().hash, client.status().entities) == (calm.hash, calm.entities)
    assert len(client.query("MapObject").entities) == 1


def test_a_client_has_the_tiles(runner):
    prepare(runner, tile_map(40, 1, TILES, layer("ground", [[WALL] + [0] * 39])))
    server = Server(runner.game)
    client = server.join("Bea")
    put(server.game, (0, 0, GRASS), (39, 0, SLOPE))
    server.assert_replicated_to(client)
    assert tiles_of(client.game, [0, 39], [0]) == [[GRASS, SLOPE]]
