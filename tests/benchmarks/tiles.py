"""The benchmarks of maps and sprites, for ./dev bench. docs/performance.md has the method."""

import sys
import time

import numpy as np
from holm import control
from shipped import rates, report

from fixtures.games import scratch_game
from fixtures.tiled_writer import layer, noise, solid, tile_map, tile_set, write_image

DRIFT = """
#include <deps/transform.hpp>
#include <holm/holm.hpp>

struct Drifting {};
HOLM_COMPONENT(Drifting);

HOLM_PLUGIN(plugin) {
  plugin.system("drift", [](holm::Query<deps::transform::Transform, holm::With<Drifting>> all) {
    all.each([](deps::transform::Transform& each) { each.position[0] += 0.03F; });
  });
}
"""


def write_map(game, side):
    """Ground everywhere, and plants on a fifth of it. One cell in ten is a wall, in runs of 8."""
    random = np.random.default_rng(1)
    write_image(game, "sheet.png", np.vstack([noise(128, 64), noise(128, 64, holes=0.5)]))
    ground = random.integers(2, 33, (side, side))
    ground[(random.random((side, side // 8)) < 0.1).repeat(8, axis=1)] = 1
    plants = random.integers(33, 65, (side, side)) * (random.random((side, side)) < 0.2)
    layers = [layer("ground", ground, encoding="zlib"), layer("plants", plants, encoding="zlib")]
    game.write(
        "assets/map.tmx", tile_map(side, side, tile_set("sheet.png", solid(0), firstgid=1), *layers)
    )
    return {"Transform": {}, "Tilemap": {"file": "map.tmx"}}


def start(game, entities, plugins, **settings):
    game.configure("", [{"components": each} for each in entities], plugins)
    return control.start(game.path, output=game.path / "log", **settings)


def pictures(game, side):
    """A pixel of the art is two of the screen's, and the camera and all sprites move."""
    random = np.random.default_rng(2)
    write_image(game, "hero.png", noise(64, 16, holes=0.3))
    lens = {"projection": "orthographic", "height": 22.5, "pixels_per_unit": 16}
    entities = [
        write_map(game, side),
        {"Transform": {"position": [25, -20, 10]}, "Camera": lens, "Drifting": {}},
    ]
    for n in range(1000):
        position = [25 + random.uniform(-19.5, 19.5), -20 + random.uniform(-10.5, 10.5), 0]
        look = {"image": "hero.png", "region": [n % 4 / 4, 0, 0.25, 1], "pixels_per_unit": 16}
        sprite = look | {"pixelated": True, "sort_by_y": True}
        entities.append({"Transform": {"position": position}, "Sprite": sprite, "Drifting": {}})
    with start(game, entities, ["tilemap", "plugins/*"], headless=False) as playing:
        ticks, shown = rates(playing)
        found = playing.resource("Statistics")
    name = f"a map of {side:,} by {side:,} with 1,000 sprites, on {found['device'].split()[0]}"
    met = report(name, f"{shown:.1f} /s", "60 /s", shown > 59.5)
    report("  drawing one picture", f"{found['draw_ms']:.1f} ms")
    report("  the renderer's run", f"{found['take_ms']:.2f} ms")
    return met & report("  ticks in a second", f"{ticks:.1f}", 60, ticks > 59.5)


def milliseconds(action, count=1):
    begun = time.perf_counter()
    action()
    return f"{(time.perf_counter() - begun) * 1000 / count:.2f} ms"


def simulation(game, plugins):
    with start(game, [write_map(game, 1000) | {"Tilemap": {}}], plugins) as playing:
        playing.set(playing.query("Tilemap").entities[0], "Tilemap", {"file": "map.tmx"})
        report(
            f"loading 1,000 by 1,000 tiles, with {' and '.join(plugins)}",
            milliseconds(playing.step),
        )
        playing.step(10)
        report(
            f"  a tick, with {playing.status().entities:,} entities",
            milliseconds(lambda: playing.step(200), 200),
        )


def main():
    with scratch_game() as game:
        game.add_package("drift", {"drift.cpp": DRIFT}, deps=["transform"])
        met = pictures(game, 104) & pictures(game, 1000)
        simulation(game, ["tilemap"])
        simulation(game, ["tilemap", "physics"])
    return met


if __name__ == "__main__":
    sys.exit(not main())
