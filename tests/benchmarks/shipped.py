"""The benchmarks of shipped packages, for ./dev bench. docs/performance.md has the method."""

import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from holm import control

SHAPES = ["cube", "cone", "plane", "triangle"]


def start(folder, plugins, entities, settings="", **more):
    folder = Path(folder)
    (folder / "start.json").write_text(
        json.dumps({"entities": [{"components": e} for e in entities]})
    )
    (folder / "game.toml").write_text(
        f'name = "bench"\nworld = "start.json"\nplugins = {plugins}\n{settings}'
    )
    return control.start(folder, output=(folder / "log").open("w"), **more)


def report(name, figure, target="", is_met=True):
    print(f"{name:<62} {figure:>10}  {target:>8}  {'' if is_met else 'MISSED'}", flush=True)
    return is_met


def take(count, is_named):
    """The median time of the run that takes a still picture, and the calls that draw it."""
    chance, reach = random.Random(1), count**0.5
    things = [
        {
            "Transform": {
                "position": [chance.uniform(-reach, reach), 0, chance.uniform(-reach, reach)]
            },
            "Mesh": {"shape": chance.choice(SHAPES)},
            "Material": {
                "color": [chance.random(), 1, 1, 1],
                "texture": f"skins/{n % 2}-plain.png" * is_named,
            },
        }
        for n in range(count)
    ]
    camera = {"Transform": {"position": [0, 20, 0], "rotation": [-90, 0, 0]}, "Camera": {}}
    size = "[options.renderer]\nwidth = 64\nheight = 64"
    with (
        tempfile.TemporaryDirectory() as folder,
        start(folder, ["renderer"], [camera, *things], size, headless=False) as game,
    ):
        game.resume()
        time.sleep(2)
        seen = []
        for _ in range(45):
            time.sleep(0.05)
            seen.append(game.resource("Statistics"))
        assert seen[-1]["meshes"] == count
        return median(each["take_ms"] for each in seen), seen[-1]["draw_calls"]


def graphics():
    met = True
    for is_named, name in [(False, "4 shapes"), (True, "4 shapes and 2 textures")]:
        milliseconds, calls = take(100_000, is_named)
        few = take(1000, is_named)[1]
        met &= report(
            f"take 100,000 meshes, {name}", f"{milliseconds:.2f} ms", "0.2 ms", milliseconds < 0.2
        )
        met &= report("  draw calls, against those for 1,000", calls, few, calls == few)
    return met


def crowded_arena(folder, enemies, is_headless):
    """With every weapon, and enemies who neither die nor hurt."""
    skip = shutil.ignore_patterns("build")
    shutil.copytree(Path(__file__).parents[2] / "examples/arena", folder, ignore=skip)
    wave = {"id": "all", "enemy": "slime", "count": enemies}
    (folder / "data/waves.json").write_text(json.dumps([wave]))
    kinds = json.loads((folder / "data/enemies.json").read_text())
    kinds = [kind | {"health": 1e9, "damage": 0, "size": 0.6} for kind in kinds]
    (folder / "data/enemies.json").write_text(json.dumps(kinds))
    weapons = json.loads((folder / "data/weapons.json").read_text())
    (folder / "data/weapons.json").write_text(json.dumps([w | {"starting": True} for w in weapons]))
    game = control.start(folder, headless=is_headless, output=(folder / "log").open("w"))
    game.step(600)
    assert len(game.query("Enemy")["Enemy"]) == enemies
    return game


def rates(game):
    """Ticks and pictures in a second, at the real pace."""

    def counts():
        return np.array([game.status().tick, game.resource("Statistics")["pictures"], time.time()])

    game.resume()
    time.sleep(5)
    before = counts()
    time.sleep(10)
    ticks, pictures, seconds = counts() - before
    return ticks / seconds, pictures / seconds


def arena():
    with tempfile.TemporaryDirectory() as folder:
        with crowded_arena(Path(folder) / "headless", 5000, True) as game:
            begun = time.perf_counter()
            game.step(600)
            milliseconds = (time.perf_counter() - begun) / 0.6
            pace = rates(game)[0]
        name = "arena, 5,000 enemies: a tick and a frame"
        met = report(name, f"{milliseconds:.2f} ms", "3 ms", milliseconds < 3)
        met &= report("  ticks in a second, paced", f"{pace:.1f}", 60, pace > 59.5)
    return met


def pictures():
    met = True
    for enemies, target in [(100, 30), (5000, 10)]:
        with (
            tempfile.TemporaryDirectory() as folder,
            crowded_arena(Path(folder) / "arena", enemies, False) as game,
        ):
            ticks, rate = rates(game)
            found = game.resource("Statistics")
        name = f"arena, {enemies:,} enemies, on {found['device'].split()[0]}: pictures a second"
        met &= report(name, f"{rate:.1f}", target, rate >= target)
        met &= report("  ticks in a second", f"{ticks:.1f}", 60, ticks > 59.5)
        report(f"  the scale of the 3D resolution, at {found['quality']}", f"{found['scale']:.2f}")
    return met


if __name__ == "__main__":
    sys.exit(not all([globals()[name]() for name in sys.argv[1:]]))  # noqa: C419
