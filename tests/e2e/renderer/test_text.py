"""Text: its shaping, fonts, sharpness and measures."""

import json
import random
import shutil
import subprocess

import numpy as np
import pytest
from pytest import approx

from fixtures.pictures import assert_like
from fixtures.scenes import BLACK, DARK, FLAT_CAMERA, RED, WHITE, at, mask_of
from fixtures.snippets import snippets

ALEF, BET, LAM, BEH = "\N{HEBREW LETTER ALEF}", "\N{HEBREW LETTER BET}", "\u0644", "\u0628"
GRIN = "\N{GRINNING FACE}"


@pytest.fixture
def sign(runner):
    """sign(TEXT, ...) gives the picture of that Text alone, with 20 pixels in a unit."""
    client = runner.set([FLAT_CAMERA, at() | {"Text": {}}], resources=DARK).start()
    [entity] = client.query("Text").entities

    def show(text, size=2, color=(1, 1, 1, 1), place=None):
        client.set(entity, "Text", {"text": text, "size": size, "color": color, "billboard": False})
        client.set(entity, "Transform", (place or at())["Transform"])
        return runner.picture()

    return show


def measure(runner, text, **more):
    extent = runner.client.call("renderer.measure", {"text": text} | more)
    return extent["width"], extent["height"]


def ink_box(picture):
    """The left, top, right and bottom."""
    rows, columns = np.nonzero(picture.max(axis=2) > 0.5)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]


def count_runs(picture):
    """Of columns with ink."""
    return (np.diff((picture.max(axis=(0, 2)) > 0.3).astype(int)) == 1).sum()


def font_file(family):
    return subprocess.check_output(["fc-match", "-f", "%{file}", family], text=True)


def test_scripts_are_ordered_and_joined_and_emoji_keep_their_colours(runner, sign):
    def forced_left_to_right(text):
        return sign("\N{LEFT-TO-RIGHT OVERRIDE}" + text)

    assert sign(f"{ALEF}{BET} 12 ab!") == approx(
        forced_left_to_right(f"!ab 12 {BET}{ALEF}"), abs=0.02
    )
    assert sign(f"ab {ALEF}{BET}!") == approx(forced_left_to_right(f"ab {BET}{ALEF}!"), abs=0.02)
    assert count_runs(sign(BEH * 2 + LAM)) == 1
    assert count_runs(sign("\N{ZERO WIDTH NON-JOINER}".join(BEH * 2 + LAM))) == 3
    assert sign("e\N{COMBINING ACUTE ACCENT}") == approx(sign("é"), abs=0.02)
    assert measure(runner, "<b>&amp;</b>")[0] > 5 * measure(runner, "&")[0]

    grin = sign(GRIN, 6, [0, 0, 1, 1])
    assert ((grin[..., :2] > 0.7).all(axis=2) & (grin[..., 2] < 0.4)).sum() > 3000, "it is yellow"
    faint = sign(GRIN, 6, [1, 1, 1, 0.25])
    assert 0.2 < faint.sum() / grin.sum() < 0.6
    astronaut = "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{ROCKET}"
    assert measure(runner, astronaut) == approx(measure(runner, GRIN))


def test_a_letter_is_sharp_at_any_size_and_while_it_grows(runner, sign):
    # The left edge of a full block is at a known place, however large it is.
    block = "\N{FULL BLOCK}"
    half = measure(runner, block, size=1)[0] / 2 + 20 / 2048
    for size in np.geomspace(3, 2000, 40).tolist():
        seen = sign(block, size, place=at(half * size))[100, :, 0]
        edge = np.argmax(seen > 0.5)
        assert edge == approx(160, abs=1 + size / 200), size
        assert seen[: edge - 2].max() < 0.05 and seen[edge + 2 : edge + 30].min() > 0.97, size

    assert mask_of(sign(block, 500, [1, 0, 0, 1]), RED).all(), "its tiles leave seams"
    tilted = sign(block, 500, [1, 1, 1, 0.5], at(rotation=[50, 20, 30]))[60:140, 100:220]
    assert np.ptp(tilted) < 0.01, "its tiles leave seams or overlap"
    curved = sign("@", 40)
    grey = ~mask_of(curved, BLACK) & ~mask_of(curved, WHITE)
    outline = (
        np.abs(np.diff(curved[..., 0] > 0.5, axis=0)[:, 1:] | np.diff(curved[..., 0] > 0.5)[1:])
    ).sum()
    assert 0 < grey.sum() < 3.5 * outline


@pytest.mark.parametrize("height", [360, 1080])
def test_a_text_over_the_scene_fills_the_box_that_is_measured(runner, height):
    size = f"width = {height}\nheight = {height}"
    client = runner.set([FLAT_CAMERA], resources=DARK, renderer=size).start()
    for text, points in [
        ("MMM WWW MMM  WWW MMMMM", 50),
        (f"{ALEF * 9} {BET * 7} ", 60),
        ("M", 500),
    ]:
        width, tall = measure(runner, text, size=points, width=450)
        for align in (0, 1):
            draw = {"text": text, "size": points, "x": 100, "y": 20, "width": 450, "align": align}
            client.send("Draw", draw)
            left, top, right, bottom = np.array(ink_box(runner.picture())) * 720 / height
            start = 100 + align * (450 - width)
            assert [left, right] == approx([start, start + width], abs=0.13 * points), text
            assert [top, bottom] == approx(
                [20 + 0.3 * points, 20 + tall - 0.28 * points], abs=0.15 * points
            )


def test_lines_break_by_unicodes_rules_and_any_text_fits_its_own_measure(runner):
    runner.set([]).start()

    def breaks_like(text, lines):
        wanted = measure(runner, "\n".join(lines))
        return measure(runner, text, width=wanted[0] * 1.02) == approx(wanted, abs=0.5)

    assert breaks_like("well-known", ["well-", "known"])
    assert breaks_like("aa bb\N{NO-BREAK SPACE}cc", ["aa", "bb cc"])
    # A line may end after any ideograph, but must not begin with a full stop.
    assert breaks_like("日本語日本語", ["日本語", "日本語"])
    three = measure(runner, "日本語")[0] * 1.02
    assert measure(runner, "日本語。日本", width=three)[1] == 75
    assert measure(runner, "") == (0, 25)
    assert measure(runner, "a \r\nb\t") == measure(runner, "a\nb")

    rng = random.Random(5)
    words = ["a", "office", "To", "well-known", ALEF * 3, BEH + LAM, GRIN, "12", "\n", "日本"]
    for _ in range(60):
        text = " ".join(rng.choices(words, k=rng.choice([3, 12, 600])))
        size, limit = rng.uniform(5, 90), rng.choice([0, rng.uniform(600, 2000)])
        width, height = measure(runner, text, size=size, width=limit)
        assert limit == 0 or width <= limit + 0.1
        assert measure(runner, text, size=size, width=width) == approx((width, height), abs=0.1), (
            text
        )
        assert measure(runner, text, size=2 * size, width=2 * limit) == approx(
            (2 * width, 2 * height)
        )

    # It is longer than the pieces in which a paragraph is wrapped.
    assert measure(runner, "word " * 3000, width=measure(runner, "word word word")[0])[1] == 25_000


def test_huge_and_senseless_texts_are_drawn_as_far_as_they_can_be(runner, sign):
    piled = "a" + "\N{COMBINING ACUTE ACCENT}" * 30_000
    mixed = f"a{ALEF}{GRIN}" * 9000
    unknown = "".join(map(chr, range(0x4E00, 0x9FFF)))
    for text in ("x" * 3_000_000, piled, mixed, unknown, "\n" * 60_000, "\0\x01a\x7f"):
        for width in (0, 1, 300):
            assert measure(runner, text, width=width)[1] >= 25
        sign(text)
    assert measure(runner, "x" * 70_000) == measure(runner, "x" * 65_536)
    assert measure(runner, "\0\x01a\x7f") == measure(runner, "a")
    for number in (float("nan"), float("inf"), -1, 0, 1e-30, 1e30):
        measure(runner, "a b", size=number, width=number)
        sign("a" + GRIN, number)
    assert sign("ok").max() > 0.9
    assert runner.client.status().plugins["renderer"].restarts == 0
    said = runner.close()
    assert said.count("only the first 65536 are drawn") == 1
    assert "Pango" not in said


def test_a_font_asset_is_used_and_loaded_again_and_a_broken_one_is_named(runner):
    text = at() | {"Text": {"text": "iiii" + GRIN, "size": 2}}
    file = runner.game.write("assets/my font.TTF", "")
    shutil.copyfile(font_file("DejaVu Sans Mono"), file)
    runner.set([FLAT_CAMERA, text], resources=DARK, renderer='font = "my font.TTF"').start()

    def widths():
        left, _, right, _ = ink_box(runner.picture())
        whole = measure(runner, "iiii" + GRIN, size=40)[0]
        assert right - left == approx(whole, abs=8)
        return measure(runner, "iiii", size=1)[0]

    assert widths() == approx(4 * 0.602, abs=0.01)
    plain = runner.picture().sum()
    [entity] = runner.client.query("Text").entities
    runner.client.set(entity, "Text", {"bold": True})
    assert runner.picture().sum() > 1.05 * plain
    runner.client.set(entity, "Text", {"bold": False})

    shutil.copyfile(font_file("DejaVu Serif"), file)
    assert widths() == approx(4 * 0.32, abs=0.01)
    file.write_bytes(file.read_bytes()[:100])
    assert widths() == approx(4 * 0.278, abs=0.01)
    file.unlink()
    widths()
    said = runner.close()
    assert said.count('"my font.TTF" cannot be used: it is not a whole') == 1
    assert said.count('"my font.TTF" cannot be used: there is no such file') == 1


def test_the_manuals_text_looks_as_it_did(runner):
    [scene] = snippets("text-scene")
    runner.set(
        json.loads(scene)["entities"], resources=DARK, renderer="width = 480\nheight = 300"
    ).start()
    assert_like(runner.picture(), "text")
