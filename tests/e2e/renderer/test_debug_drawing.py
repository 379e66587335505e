"""Lines and shapes for debugging, and for how long each is shown."""

import numpy as np
from pytest import approx

from fixtures.pictures import assert_like
from fixtures.scenes import DARK, FLAT_CAMERA, at
from fixtures.snippets import snippets

# In tick N, each draws an upright line at X = N: a red Line and a green shape. Frames draw in blue.
PLUGIN = """
import holm
from deps.transform import DebugKind, DebugShape, Line

@holm.resource
class Wanted:
    ticks: bool = True
    frames: bool = True

@holm.system(writes=[Line, DebugShape], when=[holm.Is(Wanted, "ticks", True)])
def in_ticks(ctx):
    x = ctx.tick % 8
    ctx.send(Line([x, 1, 0], [x, 2, 0], [1, 0, 0, 1]))
    ctx.send(DebugShape(DebugKind.line, [x, -1, 0], [x, -2, 0], color=[0, 1, 0, 1]))

@holm.system(tick=holm.Frame(), writes=[Line], when=[holm.Is(Wanted, "frames", True)])
def in_frames(ctx):
    ctx.send(Line([-3, 1, 0], [-3, 2, 0], [0, 0, 1, 1]))
"""


def columns(runner):
    """For red, green and blue, the whole Xs at which it is."""
    seen = runner.picture().max(axis=0) > 0.5
    return [sorted({round((x - 160) / 20) for x in np.flatnonzero(each)}) for each in seen.T]


def test_what_a_tick_sends_stays_until_the_next_and_what_a_frame_sends_does_not(runner):
    runner.game.add_package("pen", {"plugin.py": PLUGIN}, deps=["transform"])
    client = runner.set([FLAT_CAMERA], ["renderer", "plugins/pen"], resources=DARK).start()
    client.step(3)
    [x], *_ = columns(runner)
    assert columns(runner) == [[x], [x], [-3]]
    # A post makes a frame with no tick.
    client.set(None, "Wanted", {"frames": False})
    assert columns(runner) == [[x], [x], []]
    client.step()
    assert columns(runner) == [[x + 1], [x + 1], []]

    # Now a frame has many ticks.
    client.resume(speed=10)
    for _ in range(5):
        runner.running.wait_for_ticks(10)
        red, green, _ = columns(runner)
        assert len(red) == 1 and red == green
    client.pause()
    client.set(None, "Wanted", {"ticks": False})
    client.step()
    assert columns(runner) == [[], [], []]


def test_a_duration_is_game_time_and_a_game_that_sends_nothing_runs_nothing(runner):
    client = runner.set([FLAT_CAMERA], resources=DARK).start()
    client.events("Line")
    client.step(10)
    assert len(client.events("Line")) == 0, "the renderer marks the ends of ticks"
    client.send("DebugShape", {"kind": "box", "size": [4, 2, 1], "duration": 0.5})
    client.step(29)
    rows, across = np.nonzero(runner.picture()[..., 0] > 0.5)
    assert [across.min(), across.max(), rows.min(), rows.max()] == approx(
        [119, 200, 79, 120], abs=1
    )
    client.step()
    assert runner.picture().max() == 0


def test_each_kind_looks_as_it_did(runner):
    [code] = snippets("debug-shapes")
    runner.game.add_package("pen", {"plugin.py": code}, deps=["transform"])
    camera = at(1, 3, 7, rotation=[-20, 8, 0]) | {"Camera": {}}
    size = "width = 480\nheight = 300"
    client = runner.set(
        [camera], ["renderer", "plugins/pen"], resources=DARK, renderer=size
    ).start()
    shapes = [
        {"kind": "box", "position": [-4, 0, 0], "rotation": [0, 30, 0], "size": [1, 2, 1.5]},
        {"kind": "capsule", "position": [-2, 0, 0], "height": 3, "color": [1, 1, 0, 1]},
        {"kind": "circle", "position": [3.5, 0, 0], "rotation": [90, 0, 0], "radius": 1},
        {"kind": "label", "position": [3, 2, 0], "text": "a label", "color": [0, 1, 1, 1]},
        {"kind": "label", "position": [1, 3, 20], "text": "behind the camera"},
        {"kind": "arrow", "position": [0, 0, 0], "to": [0, 0, 0]},
        {"kind": "sphere", "radius": float("nan")},
    ]
    for shape in shapes:
        client.send("DebugShape", shape | {"duration": 1})
    client.step(2)
    assert_like(runner.picture(), "debug-shapes", share=0.0005)
