"""The game's own shaders: docs/shaders.md."""

import numpy as np
from PIL import Image
from pytest import approx

from fixtures.pictures import assert_like
from fixtures.scenes import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    WHITE,
    at,
    color_at,
    flat,
    linear,
    mask_of,
    pixels_of,
)
from fixtures.snippets import snippets

TYPES = """
import holm

@holm.component(attributes={"shader": "fx/paint.glsl"})
class Paint:
    tint: tuple[holm.f32, holm.f32, holm.f32] = (1.0, 1.0, 1.0)
    lift: holm.f64 = 0.0
    steps: tuple[holm.u8, holm.u8, holm.u8, holm.u8, holm.u8] = (0, 0, 0, 0, 1)
    cut: bool = False
    owner: holm.Entity = holm.Entity()
    mask: str = ""

@holm.component(attributes={"screen_shader": "swap.glsl"})
class First:
    pass

@holm.resource(attributes={"screen_shader": "dim.glsl"})
class Second:
    red: holm.f32 = 1.0
"""
PAINT = """#include "lib/twice.glsl"
void vertex(inout Vertex v) { v.position.y += twice(params.lift) / 2; }
void surface(inout Surface s) {
  if (params.cut && s.uv.x > 0.5 + fwidth(s.uv.x) * 0) discard;
  s.color = to_linear(params.tint) * texture(mask, s.uv).rgb * params.steps[4];
}
"""


def start(runner, *entities):
    runner.game.add_package("fx", {"plugin.py": TYPES})
    for name, text in {
        "fx/paint.glsl": "\N{ZERO WIDTH NO-BREAK SPACE}" + PAINT.replace("\n", "\r\n"),
        "fx/lib/twice.glsl": "// Größer.\nfloat twice(float x) { return 2 * x; }",
        "swap.glsl": "vec3 screen(vec2 uv) { return picture(uv).brg; }",
        "dim.glsl": "vec3 screen(vec2 uv) { return picture(uv) * vec3(params.red, 1, 1); }",
    }.items():
        runner.put(name, text.encode())
    return runner.show(*entities, plugins=["renderer", "fx"])


def test_a_material_takes_each_entitys_fields_and_its_shadow_follows(runner):
    runner.put("green.png", [[GREEN]])
    wall = at(z=-0.5, scale=[30, 30, 1]) | {"Mesh": {}}
    paints = [{"tint": RED}, {"tint": BLUE, "lift": 1}, {"cut": True}, {"mask": "green.png"}]
    things = [
        at(3 * n - 5, 1, 4, scale=[2, 1, 0.01]) | flat(WHITE) | {"Paint": paint}
        for n, paint in enumerate(paints)
    ]
    seen = start(runner, *things, wall, at(rotation=[-45, 0, 0]) | {"Sun": {"intensity": 0.5}})
    lit = color_at(seen, 7, 0)
    places = [(-5, 1), (-2, 2), (-2, 1), (0.5, 1), (1.5, 1), (4, 1)]
    assert [color_at(seen, *place) for place in places] == [RED, BLUE, lit, WHITE, lit, GREEN]
    assert [color_at(seen, x, y - 4) == BLACK for x, y in places] == [1, 1, 0, 1, 0, 1]
    assert_like(seen, "material-shader")
    assert color_at(runner.change("Paint", tint=GREEN), -5, 1) == GREEN


def test_an_error_is_named_with_its_line_and_the_last_good_shader_stays(runner):
    start(runner, at(scale=2) | flat(WHITE) | {"Paint": {"tint": RED}})
    for text, message in [
        (PAINT.replace("to_linear", "to_linaer"), "fx/paint.glsl:5: 'to_linaer'"),
        (PAINT.replace("twice.glsl", "twcie.glsl"), "fx/lib/twcie.glsl: there is no such file"),
        ('#include "paint.glsl"', "fx/paint.glsl: it includes itself"),
        ("", "fx/paint.glsl: it has no function `void surface"),
        ("layout(binding = 30) uniform sampler2D own;\n" + PAINT, "make that a field of fx.Paint"),
    ]:
        runner.put("fx/paint.glsl", text.encode())
        assert color_at(runner.picture(), 0, 0) == RED
        runner.running.wait_for_text(message)
    assert runner.running.output.count("the last good one stays") == 5

    runner.put("fx/paint.glsl", b"void surface(inout Surface s) { s.alpha = TIME; }")
    runner.client.step(15)
    assert linear(color_at(runner.picture(), 0, 0)) == approx([0.25] * 3, abs=0.01)


def test_screen_shaders_run_in_order_of_name_while_their_entities_exist(runner):
    assert color_at(start(runner, at(scale=2) | flat(BLUE) | {"First": {}}), 0, 0) == RED
    runner.client.set(None, "Second", {"red": 0.25})
    assert linear(color_at(runner.picture(), 0, 0)) == approx([0.25, 0, 0], abs=0.01)

    runner.close()
    picture = runner.game.path / "end.png"
    runner.game.holm("run", "--headless", "--ticks", 1, "--screenshot", picture)
    assert mask_of(pixels_of(Image.open(picture)), RED).sum() == 1600


def test_the_manuals_shaders_work(runner):
    types, water, screen = snippets("shaders")
    runner.game.add_package("fx", {"plugin.py": types})
    runner.put("water.glsl", water.encode())
    runner.put("grey.glsl", screen.encode())
    pool = at(rotation=[30, 0, 0], scale=6) | {"Mesh": {"shape": "plane"}, "Water": {}}
    seen = runner.show(pool, at(rotation=[-60, 0, 0]) | {"Sun": {}}, plugins=["renderer", "fx"])
    assert seen[100, 110:210, 2].mean() > seen[100, 110:210, 0].mean() + 0.2
    assert_like(seen, "water")
    runner.client.set(None, "Grey", {"amount": 1})
    assert np.ptp(runner.picture(), axis=2).max() < 0.01
    assert "cannot be used" not in runner.close()
