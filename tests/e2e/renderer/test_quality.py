"""What the window draws to be quick, against screenshots, which take no short cuts."""

import random

import numpy as np

from fixtures.scenes import BLUE, DARK, FLAT_CAMERA, RED, WHITE, at, flat, mask_of, on_lavapipe

STIR = """
import holm
import numpy as np
from deps.renderer import Geometry, Hidden, Material, Mesh, Snap
from deps.transform import Transform

@holm.message
class Seed:
    value: holm.u32 = 0

@holm.manual(writes=[Transform, Material, Mesh, Geometry], commands=True)
def stir(ctx: holm.Context, seed: Seed) -> None:
    chance = np.random.default_rng(seed.value)
    everything = ctx.query(holm.Entity, holm.With(Mesh)).entities()
    some = chance.choice(everything, 3, replace=False)
    kind = seed.value % 9
    if kind == 0:
        ctx.commands.despawn(some)
    elif kind == 1:
        ctx.commands.add(some, [Hidden, Snap][seed.value % 2])
    elif kind == 2:
        ctx.commands.remove(everything, Hidden)
    elif kind == 3:
        ctx.commands.remove(some, Material)
    elif kind == 4:
        place = Transform(position=(seed.value / 4, 4.0, 0.0))
        ctx.commands.spawn(place, Mesh(), Material(unlit=True))
    elif kind == 5:
        for geometry in ctx.query(Geometry):
            geometry["positions"][0] = [(0, 0, 0), (seed.value / 4, 0, 0), (0, 2, 0)]
    else:
        kind, field = [(Transform, "position"), (Material, "color"), (Mesh, "shape")][kind - 6]
        for rows in ctx.query(kind):
            row = chance.integers(len(rows))
            rows[field][row] = 3 if kind is Mesh else rows[field][row] * 0.5 + 0.5
"""


def test_the_window_shows_every_kind_of_change_at_once(runner, desktop):
    chance = random.Random(5)
    grid = [
        at(n % 50 * 0.3 - 7.5, n // 50 * 0.3 - 4.5, n / 1000, scale=0.25)
        | flat([chance.random(), 0.5, 1])
        for n in range(1300)
    ]
    generated = at(z=5) | flat(RED) | {"Geometry": {}}
    runner.game.add_package("stir", {"plugin.py": STIR}, deps=["renderer"])
    runner.set(
        [FLAT_CAMERA, *grid, generated],
        ["renderer", "stir"],
        resources=DARK,
        renderer='quality = "low"',
    )
    client = desktop.start("--paused")

    def window_matches():
        expected = runner.picture()
        runner.wait_until(lambda: np.abs(desktop.picture() - expected).max() < 0.01)
        return expected

    last = window_matches()
    for seed in range(1, 19):
        client.call("stir.stir", {"value": seed})
        if seed % 2:
            client.step()
        seen = window_matches()
        assert (seen != last).any() or seed % 9 in (1, 2), seed
        last = seen
    client.reset()
    window_matches()


def test_auto_lowers_the_resolution_of_meshes_and_keeps_text_sharp(runner, desktop):
    # No processor draws so many lights on each pixel in time.
    lamps = {
        "count": 1000,
        "components": at(z=3) | {"PointLight": {"range": 50, "intensity": 0.001, "color": BLUE}},
    }
    things = [
        at(z=-1, scale=[30, 30, 1]) | {"Mesh": {}},
        at(0, 3, 1) | {"Text": {"text": "Sharp little words", "color": [*RED, 1], "size": 0.8}},
        at(0, -3, 1) | {"Text": {"text": "Hidden", "color": [*RED, 1]}},
        at(0, -3, 2, scale=[4, 2, 1]) | flat(WHITE),
    ]
    runner.set([FLAT_CAMERA, lamps, *things], resources=DARK)
    client = desktop.start("--paused", env=on_lavapipe())
    runner.wait_until(lambda: client.resource("Statistics")["scale"] < 0.6)
    assert client.resource("Statistics")["quality"] == "low"
    expected = runner.picture()
    assert expected[20:60, :, 0].max() > 0.9
    runner.wait_until(lambda: np.abs(desktop.picture() - expected)[20:60, :, 0].max() < 0.03)
    assert mask_of(desktop.picture(), WHITE)[148:172, 130:190].all()
    assert np.abs(desktop.picture() - expected)[135:145].max() > 0.2, (
        "the edge of a mesh is blurred"
    )


def test_an_unknown_quality_is_refused(runner):
    game = runner.set([], renderer='quality = "ultra"').game
    said = game.holm("run", "--headless", "--ticks", 1, status=1).errors
    assert 'quality is "auto", "low", "medium" or "high"' in said
