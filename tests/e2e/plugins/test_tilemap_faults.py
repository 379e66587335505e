"""Maps that are damaged or too large."""

import json
import random

from fixtures.scenes import at
from fixtures.tiled_writer import export, layer, noise, solid, tag, tile_map, tile_set, write_image

TILES = tile_set("sheet.png", solid(0), firstgid=1)
GOOD = tile_map(2, 1, TILES, layer("ground", [[1, 2]]), tag("objectgroup", tag("object", gid=1)))


def with_layer(width, height, data, **form):
    content = tag("layer", tag("data", data, **form), name="ground", width=width, height=height)
    return tile_map(width, height, TILES, content)


FAULTY = {
    "empty.tmx": ("", "empty.tmx:1: it is empty"),
    "cut.tmx": (GOOD[:-20], "it is not whole XML"),
    "cut.tmj": ('{\n"layers": [{', "cut.tmj:2: it is not whole JSON"),
    "set.tmx": (TILES, 'it is a "tileset", where a "map" from Tiled is needed'),
    "oblique.tmx": (
        GOOD.replace("orthogonal", "oblique"),
        'oblique.tmx:2: "orientation" is "oblique"',
    ),
    "short.tmx": (with_layer(3, 1, "1,2", encoding="csv"), "is not 3 by 1 tiles"),
    "word.tmx": (with_layer(2, 1, "1,x", encoding="csv"), '"x", which is not the number of a tile'),
    "packed.tmx": (with_layer(2, 1, "AAAA", encoding="base64", compression="zlib"), "is damaged"),
    "huge.tmx": (with_layer(100_000, 100_000, "1", encoding="csv"), "more than 16,777,216 cells"),
    "deep.tmx": (tile_map(1, 1, "<group>" * 99 + "</group>" * 99), "nested more than 64 deep"),
    "deep.tmj": ("{" + '"a":' + "[" * 100_000, "nested more than 64 deep"),
    "lost.tmx": (tile_map(1, 1, tag("tileset", firstgid=1, source="a.tsx")), 'there is no "a.tsx"'),
    "away.tmx": (GOOD.replace("sheet.png", "../art/a.png"), '"../art/a.png" is outside assets/'),
    "stray.tmx": (with_layer(2, 1, "1,77", encoding="csv"), "no tile set has the tile 77"),
}


def play(game, names):
    write_image(game, "sheet.png", noise(32, 16))
    game.configure(
        "", [{"components": at() | {"Tilemap": {"file": each}}} for each in names], ["tilemap"]
    )
    report, dump = game.path / "report.json", game.path / "dump.json"
    output = game.holm("run", "--headless", "--ticks", 2, "--report", report, "--dump", dump).output
    assert json.loads(report.read_text())["plugins"]["tilemap"]["restarts"] == 0
    entities = [each["components"] for each in json.loads(dump.read_text())["entities"]]
    return output, [
        each["tilemap.Tilemap"]["file"] for each in entities if "tilemap.MapInfo" in each
    ]


def test_a_faulty_map_is_named_with_its_cause(game):
    game.write("assets/cave.tmx", GOOD)
    for name, (text, _) in FAULTY.items():
        game.write(f"assets/{name}", text)
    output, loaded = play(game, [*FAULTY, "cave.tmx", "cav.tmx"])
    assert sorted(loaded) == ["cave.tmx", "stray.tmx"]
    assert 'there is no "cav.tmx" under assets/; did you mean "cave.tmx"?' in output
    checked = game.holm("check", status=1)
    for name, (_, cause) in FAULTY.items():
        for printed in (output, checked.output + checked.errors):
            assert sum(name in line and cause in line for line in printed.splitlines()) == 1, name


def test_no_damage_crashes_the_plugin(game):
    write_image(game, "sheet.png", noise(32, 16))
    game.write("assets/good.tmx", GOOD)
    export(game, "map", "good.tmx", "good.tmj")
    chance = random.Random(3)
    names = [f"{n}.{'tmx' if n % 2 else 'tmj'}" for n in range(300)]
    for name in names:
        text = game.read(f"assets/good.{name[-3:]}")
        place = chance.choice([i for i, letter in enumerate(text) if letter.isdigit()])
        other = chance.choice(
            ["0", "-1", "4294967295", "1e99", "", "99999", "nan", '"', "<", "[]", "{}"]
        )
        game.write(f"assets/{name}", text[:place] + other + text[place + 1 :])
    _, loaded = play(game, names)
    assert 30 < len(loaded) < 270
