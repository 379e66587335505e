"""Tweens: docs/animation.md."""

import math

from pytest import approx

from fixtures.animation import Scene
from fixtures.scenes import at

GAUGES = """
    import holm
    from deps.animation import Tween, TweenEnded

    @holm.component
    class Sprite:
        level: holm.u8 = 200
        count: holm.i64 = 0

    @holm.on(TweenEnded, commands=True)
    def again(ctx: holm.Context, ended: TweenEnded) -> None:
        if ended.tag == 7:
            ctx.commands.spawn(Tween(ended.target, "Sprite.count", [1e30], 0.1, tag=8))
"""

# At a quarter of the way, as easings.net has them.
EASED = {
    ("linear", "both"): 0.25,
    ("sine", "start"): 1 - math.cos(math.pi / 8),
    ("quadratic", "end"): 1 - 0.75**2,
    ("cubic", "both"): 4 * 0.25**3,
    ("quartic", "start"): 0.25**4,
    ("exponential", "end"): 1 - 2**-2.5,
    ("circular", "start"): 1 - (1 - 0.25**2) ** 0.5,
    ("back", "start"): 2.70158 * 0.25**3 - 1.70158 * 0.25**2,
    ("bounce", "end"): 7.5625 * 0.25**2,
}


def tween(field, to, **more):
    return {"Tween": {"field": field, "to": to} | more}


def test_curves_delays_repeats_and_ends(runner):
    things = {
        f"{curve} {ease}": tween("Transform.position[0]", [1], curve=curve, ease=ease)
        for curve, ease in [*EASED, ("elastic", "end")]
    }
    things["late"] = tween("Transform.position", [2, 4, 6], seconds=0.5, delay=0.5)
    things["twice"] = tween("transform.Transform.scale", [3], seconds=0.2, repeat=1)
    things["swing"] = tween(
        "Transform.position[1]", [5], seconds=0.2, back_and_forth=True, **{"from": [1]}
    )
    things["ever"] = tween(
        "Transform.position[2]", [1], seconds=0.4, repeat=-1, back_and_forth=True
    )
    things["now"] = tween("Transform.position[2]", [1], seconds=0)
    scene = Scene(runner, things)

    scene.step(15)
    assert {key: scene.position(" ".join(key))[0] for key in EASED} == approx(EASED, abs=1e-5)
    assert scene.position("elastic end")[0] != approx(0.25, abs=0.1)
    assert scene.position("late") == [0, 0, 0]
    assert scene.get("twice", "Transform")["scale"] == approx([1.5] * 3)
    assert scene.position("swing")[1] == approx(4)
    assert (scene.events("TweenEnded", "tag"), scene.position("now")) == ({"now": [0]}, [0, 0, 1])
    scene.set("late", "Transform", position=[2, 0, 0])
    scene.step(9)
    assert list(scene.events("TweenEnded", "tag")) == ["twice", "swing"]
    assert scene.position("swing") == [0, 1, 0]
    scene.step(21)
    assert scene.position("late") == approx([2, 2, 3])
    assert scene.position("ever")[2] == approx(0.125)
    scene.step(14)
    assert scene.events("TweenEnded", "tag") == {}
    scene.step()
    assert len(scene.events("TweenEnded", "tag")) == len(EASED) + 2
    assert {scene.position(name)[0] for name in things if " " in name} == {1}
    scene.step()
    assert len(runner.values("Tween")) == len(runner.values("Tweened")) == 1


def test_any_number_of_any_component_and_wrong_fields(runner):
    runner.game.add_package("gauges", {"plugin.py": GAUGES}, deps=["animation"])
    weights = [{"name": "smile", "weight": 0.25}, {"name": "blink", "weight": 0}]
    things = {
        "a": at() | {"gauges.Sprite": {}, "Morphs": {"weights": weights}, "Material": {}},
        "level": tween("Sprite.level", [400], target="a", seconds=0.5, tag=7),
        "blink": tween("Morphs.weights[1].weight", [1], target="a", seconds=0.5),
        "fade": tween("Material.color[3]", [0], target="a", seconds=0.5),
    }
    errors = {
        "Transfrom.position": 'did you mean "Transform"?',
        "Transform.positon": 'there is no field "positon"; did you mean "position"?',
        "Transform.position[3]": "write an index below 3",
        "Transform.position.x": "takes an index, such as [0]",
        "Transform.scale": '"to" has 2 numbers; give it 1 or 3',
        "Material.texture": "it must be a number",
        "Camera.fov": "the target has no Camera",
    }
    things |= {field: tween(field, [1, 2], target="a") for field in errors}
    scene = Scene(runner, things, ["gauges"])
    count = scene.client.status().entities
    scene.step(6)
    assert runner.values("Morphs")[0]["weights"] == [
        weights[0],
        {"name": "blink", "weight": approx(0.2)},
    ]
    assert scene.get("a", "Material")["color"] == approx([1, 1, 1, 0.8])
    assert scene.get("a", "gauges.Sprite")["level"] == 240
    scene.step(40)
    assert scene.get("a", "gauges.Sprite").tolist() == (255, approx(2**63))
    assert scene.events("TweenEnded", "tag")["a"] == [7, 0, 0, 8]
    # The entity that the plugin spawned for its tween has gone with it.
    assert (scene.client.status().entities, runner.values("Tween")) == (count, [])
    lines = runner.close().splitlines()
    for field, error in errors.items():
        [line] = [line for line in lines if f'cannot tween "{field}": ' in line]
        assert error in line
