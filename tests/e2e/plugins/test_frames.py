"""Flip-book animation: docs/animation.md."""

import json

import numpy as np
from PIL import Image
from pytest import approx

from fixtures.animation import Scene, write_states
from fixtures.scenes import DARK, FLAT_CAMERA, RED, mask_of

FLIPPER = """
    import holm
    from deps.renderer import Sprite

    @holm.system(writes=[Sprite])
    def flip(ctx: holm.Context) -> None:
        for entity in ctx.query(Sprite).entities():
            ctx.get(Sprite, entity)["flip_x"] ^= True
"""


def sprite(**frames):
    return {"Sprite": {}, "Frames": frames}


def frames_shown(scene, names, ticks):
    """From the first picture on."""
    shown = {name: [] for name in names}
    for _ in range(ticks):
        rows = scene.client.query("Frames")
        for entity, frames in zip(rows.entities, rows["Frames"], strict=True):
            shown.get(scene.names[int(entity)], []).append(int(frames["frame"]))
        scene.step()
    return shown


def sheet(as_hash=False):
    """Eleven frames, so that their names do not sort as they come. Each lasts for 3 or 6 ticks."""
    frames = {
        f"bat {n}.aseprite": {
            "frame": {"x": 8 * n, "y": 2, "w": 8, "h": 4},
            "rotated": False,
            "trimmed": False,
            "duration": 100 if n == 2 else 50,
        }
        for n in range(11)
    }
    directions = ["forward", "reverse", "pingpong", "pingpong_reverse"]
    tags = [{"name": each, "from": 1, "to": 3, "direction": each} for each in directions]
    listed = frames if as_hash else [{"filename": name} | each for name, each in frames.items()]
    meta = {"image": "bat.png", "size": {"w": 88, "h": 8}, "frameTags": tags}
    return json.dumps({"frames": listed, "meta": meta}, indent=1, sort_keys=True)


def test_a_grid_shows_each_cell_equally_long(runner):
    things = {
        "row": sprite(columns=4, rate=20),
        "part": sprite(columns=4, rows=2, first=3, count=3, rate=30, loop=False),
        "back": sprite(columns=3, rate=20, speed=-1),
        "wrong": sprite(columns=2, first=2),
    }
    scene = Scene(runner, things)
    assert scene.get("part", "Sprite")["region"].tolist() == [0.75, 0, 0.25, 0.5]
    assert frames_shown(scene, ["row", "part", "back"], 15) == {
        "row": np.repeat([0, 1, 2, 3, 0], 3).tolist(),
        "part": [3, 3, 4, 4] + [5] * 11,
        "back": np.repeat([2, 1, 0, 2, 1], 3).tolist(),
    }
    assert scene.get("part", "Sprite")["region"].tolist() == [0.25, 0.5, 0.25, 0.5]
    assert scene.events("ClipEnded", "repeats") == {"row": [True], "part": [False], "back": [True]}
    assert runner.close().count("more than the 2 cells of its grid") == 1


def test_aseprites_tags_in_both_forms_and_its_errors(runner):
    game = runner.game
    game.write("assets/art/array.json", sheet())
    (game.path / "assets/hash.json").write_bytes(
        sheet(True).replace("\n", "\r\n").encode("utf-8-sig")
    )
    broken = {
        "cut": (sheet()[:300], "line "),
        "past": (sheet().replace('"to": 3', '"to": 11'), "write a whole number from 1 to 10"),
        "turned": (sheet().replace('"rotated": false', '"rotated": true'), "the frame is rotated"),
        "other": ("[1]", '"frames" is missing'),
    }
    orders = {
        "forward": [1, 2, 2, 3],
        "reverse": [3, 2, 2, 1],
        "pingpong": [1, 2, 2, 3, 2, 2],
        "pingpong_reverse": [3, 2, 2, 1, 2, 2],
        "": [0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    }
    files = ["art/array.json", "hash.json"]
    things = {f"{file} {tag}": sprite(file=file, clip=tag) for file in files for tag in orders}
    expected = {
        name: np.resize(np.repeat(orders[name.split(" ")[1]], 3), 40).tolist() for name in things
    }
    for name, (text, _) in broken.items():
        things[name] = sprite(file=game.write(f"assets/{name}.json", text).name)
    things["typo"] = sprite(file="hash.json", clip="revrese")
    things["machine"] = sprite(file="hash.json") | {"Animator": {"state": "up"}}
    expected["machine"] = (
        np.repeat([1, 2, 2, 3], 3).tolist()
        + [3] * 3
        + np.resize(np.repeat([2, 2, 1, 3], 3), 25).tolist()
    )
    up = {
        "id": "up",
        "clip": "forward",
        "loop": False,
        "transitions": [{"to": "down", "at_end": True}],
    }
    write_states(game, [up, {"id": "down", "clip": "reverse"}])

    scene = Scene(runner, things)
    first = scene.get("art/array.json reverse", "Sprite")
    assert (first["image"], first["region"].tolist()) == (
        "art/bat.png",
        approx([3 / 11, 0.25, 1 / 11, 0.5]),
    )
    assert frames_shown(scene, expected, 40) == expected
    scene.set("art/array.json reverse", "Frames", file="hash.json")
    scene.step()
    assert scene.get("art/array.json reverse", "Sprite")["image"] == "bat.png"
    output = runner.close()
    assert output.count('hash.json has no tag "revrese"; did you mean "reverse"?') == 1
    for name, (_, error) in broken.items():
        [line] = [line for line in output.splitlines() if f'cannot animate "{name}.json"' in line]
        assert error in line


def test_a_trimmed_frame_is_drawn_where_it_was_in_its_canvas(runner):
    frame = {
        "frame": {"x": 0, "y": 0, "w": 4, "h": 2},
        "trimmed": True,
        "spriteSourceSize": {"x": 1, "y": 5, "w": 4, "h": 2},
        "sourceSize": {"w": 8, "h": 8},
        "duration": 100,
    }
    data = {"frames": [frame], "meta": {"image": "trimmed.png", "size": {"w": 4, "h": 2}}}
    runner.game.write("assets/trimmed.json", json.dumps(data))
    Image.new("RGBA", (4, 2), "red").save(runner.game.path / "assets/trimmed.png")
    canvas = Image.new("RGBA", (8, 8))
    canvas.paste("red", (1, 5, 5, 7))
    canvas.save(runner.game.path / "assets/whole.png")
    looks = [
        {},
        {"pixels_per_unit": 4, "pivot": [0.25, 1]},
        {"pixels_per_unit": 4, "flip_x": True, "flip_y": True, "pivot": [0.25, 0.25]},
        {"pixels_per_unit": 8, "size": [16, 8]},
    ]

    runner.game.add_package("flipper", {"plugin.py": FLIPPER}, deps=["animation"])

    def picture(image, **more):
        things = [
            {"Transform": {"position": [3 * n - 5, 0, 0], "scale": [1.6] * 3}, **more}
            | {"Sprite": look | {"image": image, "pixelated": True}}
            for n, look in enumerate(looks)
        ]
        runner.set([FLAT_CAMERA, *things], ["flipper"], resources=DARK).start().step(2)
        return mask_of(runner.picture(), RED)

    whole = picture("whole.png")
    assert whole.sum() > 1000
    assert (picture("", Frames={"file": "trimmed.json"}) == whole).all()
