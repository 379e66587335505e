"""The package particles, by the pictures that it makes."""

import json
import math

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from fixtures.networks import Server
from fixtures.pictures import assert_like
from fixtures.scenes import BLUE, DARK, FLAT_CAMERA, GREEN, RED, at, color_at, flat
from fixtures.snippets import snippets

# A dot that keeps its size and colour, and goes where it is sent.
EXACT = {
    "life": 9,
    "spread": 0,
    "speed": 0,
    "speed_variation": 0,
    "size": 0.4,
    "size_variation": 0,
    "colors": [[1, 1, 1, 1]],
}

EDITING = """
import holm
from deps.renderer import Hidden

@holm.message
class Target:
    entity: holm.Entity = 0

@holm.manual(commands=True)
def despawn(ctx, target: Target):
    ctx.commands.despawn(target.entity)

@holm.manual(commands=True)
def hide(ctx, target: Target):
    ctx.commands.add(target.entity, Hidden)
"""


def exact(color=(1, 1, 1), **fields):
    return {"Emitter": EXACT | {"color": [*color, 1]} | fields}


def start(runner, *entities, code=None):
    if code:
        runner.game.add_package("show", {"plugin.py": code}, deps=["particles", "renderer"])
    plugins = ["particles", "plugins/show"] if code else ["particles"]
    return runner.set([FLAT_CAMERA, *entities], plugins, resources=DARK).start()


def lit(picture, channel):
    """The X and the Y in the world of each pixel that has that channel."""
    rows, columns = np.nonzero(picture[..., channel] > 0.5)
    return (columns + 0.5 - 160) / 20, (100 - rows - 0.5) / 20


def middle(picture, channel):
    return [each.mean() for each in lit(picture, channel)]


def dots_along_x(picture, channel):
    columns = np.flatnonzero(picture[..., channel].max(axis=0) > 0.5)
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)
    return [(run.mean() + 0.5 - 160) / 20 for run in runs if len(run)]


def test_a_particle_goes_where_its_forces_take_it(runner):
    drags = [0, 0.05, 2]
    thrown = [
        at(-6, 1, rotation=[0, 0, -90])
        | exact(color, burst=1, speed=5, gravity=[0, -2, 0], drag=drag)
        for color, drag in zip([RED, GREEN, BLUE], drags, strict=True)
    ]
    client = start(
        runner, *[each | {"Emitter": each["Emitter"] | {"additive": True}} for each in thrown]
    )
    for seconds in (0.5, 1, 1.5, 2):
        client.step(30)
        seen = runner.picture()
        for channel, drag in enumerate(drags):
            position, velocity = np.array([-6.0, 1]), np.array([5.0, 0])
            for _ in range(int(seconds * 2000)):
                velocity += ([0, -2] - drag * velocity) / 2000
                position += velocity / 2000
            assert middle(seen, channel) == approx(position, abs=0.04)


def test_rates_bursts_and_durations_give_births_at_the_right_times(runner):
    right = {"direction": [1, 0, 0], "speed": 4}
    client = start(
        runner,
        at(-6, 3) | exact(RED, rate=7, life=1.5, **right),
        at(-6, 0) | exact(GREEN, burst=3, burst_interval=0.5, duration=1.2, **right),
        at(-6, -3) | exact(BLUE, rate=2, life=2.2, prewarm=True, **right),
        code=EDITING,
    )
    client.step(6)
    assert dots_along_x(runner.picture(), 2) == approx([-5.6, -3.6, -1.6, 0.4, 2.4], abs=0.05)
    client.step(114)
    seen = runner.picture()
    assert dots_along_x(seen, 0) == approx([-6 + 4 * n / 7 for n in range(1, 11)], abs=0.05)
    assert dots_along_x(seen, 1) == approx([-2, 0, 2], abs=0.05)

    red, green, blue = client.query("Emitter").entities
    client.call("show.despawn", {"entity": red})
    client.set(blue, "Emitter", {"emitting": False})
    client.set(green, "Emitter", {"emitting": False})
    client.step(30)
    assert dots_along_x(runner.picture(), 0) == approx(
        [-4 + 4 * n / 7 for n in range(1, 7)], abs=0.05
    )
    client.set(green, "Emitter", {"emitting": True, "speed": -2})
    client.step(15)
    assert dots_along_x(runner.picture(), 1) == approx([-6.5, 1, 3, 5], abs=0.05)
    client.call("show.despawn", {"entity": green})
    client.step(9 * 60 + 2)
    assert runner.picture().max() == 0
    assert len(client.query("ParticleGroup").entities) == 0


def test_a_moving_emitter_leaves_an_even_trail_unless_it_is_local_hidden_or_jumps(runner):
    client = start(
        runner,
        at(-7, 3) | exact(RED, rate=240, life=1, size=0.2),
        at(-7, 0) | exact(GREEN, rate=240, local=True),
        at(-7, -3) | exact(BLUE, rate=240, life=1),
        code=EDITING,
    )
    red, green, blue = client.query("Emitter").entities
    client.step()
    for step in range(1, 5):
        client.set(red, "Transform", {"position": [-7 + 3 * step, 3, 0]})
        client.set(green, "Transform", {"position": [-7 + 3 * step, 0, 0]})
        client.set(blue, "Transform", {"position": [-7 + 12 * (step > 2), -3, 0]})
        client.step()
    seen = runner.picture()
    assert dots_along_x(seen, 0) == approx(np.arange(-7, 5, 0.75), abs=0.05)
    assert dots_along_x(seen, 1) == approx([5], abs=0.05)
    assert dots_along_x(seen, 2) == approx([-7, 5], abs=0.05)

    # A curve takes a record in each tick, and so several groups.
    client.call("show.hide", {"entity": green})
    for step in range(120):
        angle = step * math.tau / 60
        client.set(red, "Transform", {"position": [3 * math.cos(angle), 3 * math.sin(angle), 0]})
        client.step()
    seen = runner.picture()
    x, y = lit(seen, 0)
    assert np.hypot(x, y) == approx(3, abs=0.12)
    assert len(np.unique(np.floor(np.degrees(np.arctan2(y, x)) / 5))) == 72
    assert seen[..., 1].max() == 0
    assert len(client.query("ParticleGroup").entities) <= 5


def test_shapes_and_spread_are_filled_evenly_to_their_edges(runner):
    fine = {"burst": 20_000, "size": 0.12, "extent": [3, 3, 3]}
    client = start(
        runner,
        at(-6, 2.5, scale=[1, 0.5, 1]) | exact(RED, shape="box", **fine),
        at(-2, 2.5) | exact(GREEN, shape="sphere", **fine),
        at(2, 2.5, rotation=[90, 0, 0]) | exact(BLUE, shape="ring", radial_speed=0.5, **fine),
        at(-5, -4) | exact(RED, burst=5000, size=0.1, speed=3, spread=30, flat=True),
        at(0, -2.5) | exact(GREEN, shape="disc", **fine),
        at(5, -2.5) | exact(BLUE, shape="disc", flat=True, **fine),
    )
    client.step(60)
    seen = runner.picture()

    def around(x, y, channel):
        xs, ys = lit(seen, channel)
        return xs[ys * y > 0] - x, ys[ys * y > 0] - y

    x, y = around(-6, 2.5, 0)
    assert [x.min(), x.max(), y.min(), y.max()] == approx([-1.5, 1.5, -0.75, 0.75], abs=0.06)
    assert len(x) == approx(4.5 * 400, rel=0.12)
    for x, y in (around(-2, 2.5, 1), around(5, -2.5, 2)):
        assert np.hypot(x, y).max() == approx(1.5, abs=0.07)
        assert len(x) == approx(math.pi * 1.5**2 * 400, rel=0.08)
    assert np.hypot(*around(2, 2.5, 2)) == approx(2, abs=0.07)
    x, y = around(-5, -4, 0)
    assert np.hypot(x, y) == approx(3, abs=0.07)
    assert np.percentile(np.degrees(np.arctan2(x, y)), [0, 25, 100]) == approx(
        [-30, -15, 30], abs=2
    )
    assert np.abs(around(0, -2.5, 1)[1]).max() < 0.07


def test_size_colour_and_frames_follow_the_life_and_glass_tints_what_is_behind_it(runner):
    sheet = np.kron(
        np.uint8([[RED, GREEN], [BLUE, [1, 1, 0]]]) * 255, np.ones((16, 16, 1), np.uint8)
    )
    Image.fromarray(sheet).save(runner.game.write("assets/sheet.png", ""))
    Image.new("RGB", (1, 1), "white").save(runner.game.path / "assets/white.png")
    square = {"burst": 1, "life": 2, "size": 2, "image": "white.png"}
    glass = at(0, -3, 1, scale=[7, 1, 0.01]) | flat(BLUE)
    glass["Material"]["color"][3] = 0.5
    client = start(
        runner,
        at(-5, 2) | exact(RED, **square, sizes=[0.5, 1.5, 1]),
        at(0, 2) | exact(**square, colors=[[0, 1, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 1, 1]]),
        at(5, 2) | exact(**square | {"image": "sheet.png"}, frames=[2, 2]),
        at(-2, -3, 0) | exact(GREEN, **square),
        at(2, -3, 2) | exact(GREEN, **square),
        glass,
    )
    client.step(30)
    client.step(3)
    seen = runner.picture()
    assert (lit(seen, 0)[0] < -2).sum() == approx((2.1 * 20) ** 2, rel=0.03)
    assert [color_at(seen, 0, 2), color_at(seen, 5, 2)] == [GREEN, GREEN]
    assert color_at(seen, -2, -3) == approx([0, 0.735, 0.735], abs=0.02)
    assert color_at(seen, 2, -3) == GREEN
    client.step(54)
    seen = runner.picture()
    assert (lit(seen, 0)[0] < -2).sum() == approx((2.55 * 20) ** 2, rel=0.04)
    assert [color_at(seen, 0, 2), color_at(seen, 5, 2)] == [BLUE, BLUE]


def test_100000_are_a_few_entities_and_the_same_after_kills_and_a_load(runner):
    [firework] = snippets("particles-burst")
    crowd = at(y=-4) | {"Emitter": {"rate": 50_000, "life": 2, "size": 0.06, "color": [0, 1, 0, 1]}}
    client = start(runner, crowd, code=firework)
    client.step(100)
    client.save(runner.game.path / "a.save")
    client.step(50)
    calm = client.status().hash, runner.picture()
    assert len(client.query("ParticleGroup").entities) <= 4
    assert len(lit(calm[1], 0)[0]) > 300 and len(lit(calm[1], 1)[0]) > 1000

    client = runner.start("--headless", "--paused", "--load", runner.game.path / "a.save")
    for plugin in ("particles", "renderer", "show"):
        client.step(10)
        runner.kill(plugin)
    client.step(20)
    assert client.status().hash == calm[0]
    assert (runner.picture() == calm[1]).all()


@pytest.mark.parametrize("number", ["NaN", "Infinity", -1, 1e30])
def test_numbers_that_make_no_sense_spoil_nothing_else(runner, number):
    plain = [
        "rate",
        "burst_interval",
        "duration",
        "life",
        "spread",
        "speed",
        "drag",
        "spin",
        "size",
        "stretch",
        "brightness",
    ]
    odd = [{name: number} for name in plain] + [
        {name: [number] * 3} for name in ("extent", "direction", "gravity")
    ]
    far = [
        at(x=500) | {"Emitter": {"rate": 9, "burst": 2, "size": 0.01, "color": [0] * 4} | each}
        for each in odd
    ]
    client = start(
        runner,
        *far,
        at(number) | {"Emitter": {"rate": 9, "color": [0] * 4}},
        at(3) | exact(RED, rate=9),
    )
    client.step(20)
    assert dots_along_x(runner.picture(), 0) == approx([3], abs=0.05)
    assert not any(plugin.restarts for plugin in client.status().plugins.values())


def test_a_client_emits_for_itself(runner):
    game = runner.set(
        [FLAT_CAMERA, at(2) | exact(RED, rate=9)], ["particles", "net"], resources=DARK
    ).game
    server = Server(game)
    guest = server.join("Bea")
    guest.until(lambda: len(guest.game.query("ParticleGroup").entities) == 1)
    server.game.send("Burst", EXACT | {"position": [-3, 0, 0], "life": 3000, "color": [*GREEN, 1]})
    guest.until(lambda: len(guest.game.query("ParticleGroup").entities) == 2)
    guest.game.screenshot(game.path / "guest.png")
    seen = np.asarray(Image.open(game.path / "guest.png")) / 255
    assert dots_along_x(seen, 0) + dots_along_x(seen, 1) == approx([2, -3], abs=0.05)


def test_the_manuals_fire_and_a_plain_emitter_look_as_they_did(runner):
    [text] = snippets("particles-scene")
    scene = json.loads(text)
    camera = at(0, 1.7, 5) | {"Camera": {}}
    plain = at(-2.5) | {"Emitter": {"rate": 200, "life": 1.5}}
    sparks = at(2.5) | {
        "Emitter": {
            "rate": 60,
            "speed": 7,
            "gravity": [0, -9, 0],
            "size": 0.08,
            "stretch": 0.06,
            "color": [0.3, 0.7, 1, 1],
            "brightness": 6,
            "additive": True,
        }
    }
    dusk = {
        "Environment": scene["resources"]["Environment"]
        | {"sky": [0, 0, 0.1], "horizon": [0.1, 0.1, 0.2]}
    }
    runner.set(
        [camera, plain, sparks, *scene["entities"]], ["particles"], resources=dusk
    ).start().step(120)
    assert_like(runner.picture(), "particles")
