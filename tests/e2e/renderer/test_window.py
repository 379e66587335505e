"""The window, under an X server or a Wayland compositor of the test's own, with real events."""

import signal
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab
from pytest import approx

from fixtures.networks import Client
from fixtures.scenes import BLUE, DARK, FLAT_CAMERA, GREEN, RED, at, flat, mask_of, pixels_of


@pytest.fixture
def weston(runner):
    """weston(FLAGS...) starts a compositor, and gives its process and its clients' environment."""
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder:
        started = []

        def start(*flags, env=None):
            own = {"XDG_RUNTIME_DIR": folder} | (env or {})
            common = "--no-config", "--use-pixman", "--socket=way", "--idle-time=0"
            started.append(runner.game.launch("weston", *common, *flags, env=own))
            started[0].wait_until(Path(folder, "way").exists)
            return started[0].process, own | {"WAYLAND_DISPLAY": "way"}

        yield start
        runner.close()
        for each in started:
            each.process.terminate()
            each.wait(None)


def test_keys_and_the_mouse_become_input(runner, desktop):
    runner.set([FLAT_CAMERA])
    client = desktop.start()
    keys = {
        "w": "w",
        "1": "1",
        "0": "0",
        "F5": "f5",
        "Left": "left",
        "Shift_L": "left_shift",
        "bracketright": "right_bracket",
        "slash": "slash",
        "grave": "grave",
        "KP_Add": "numpad_plus",
    }
    desktop.do("mousemove", "--window", desktop.window, 240, 50, "mousedown", 3)
    desktop.do("keydown", *keys)
    held = {"mouse_right", "mouse_x", "mouse_y", *(f"key_{name}" for name in keys.values())}
    runner.wait_until(lambda: desktop.controls().keys() == held, explain=desktop.controls)
    assert [desktop.controls()[name] for name in ("mouse_x", "mouse_y")] == approx(
        [0.5, 0.5], abs=0.01
    )
    desktop.do("keyup", *keys)
    desktop.do("mouseup", 3)
    runner.wait_until(lambda: len(desktop.controls()) == 2)

    client.events("Pressed")
    desktop.do("key", "--delay", 0, "space", "e")
    desktop.do("click", 1)
    pressed = []
    runner.wait_until(
        lambda: pressed.extend(client.events("Pressed")["action"]) or len(pressed) >= 3
    )
    assert pressed == ["jump", "interact", "attack"]


def test_the_window_follows_resizes_and_comes_back_from_a_kill_with_no_key_stuck(runner, desktop):
    runner.set(
        [FLAT_CAMERA, at(scale=5) | flat(RED), at(rotation=[-40, 30, 0]) | {"Sun": {}}],
        resources=DARK,
    )
    client = desktop.start()

    def shows_square(side):
        return len(desktop.where(RED)[0]) == side**2

    runner.wait_until(lambda: shows_square(100))
    desktop.do("windowmove", "--sync", desktop.window, 20, 30)
    for width, height in [(500, 400), (41, 40), (400, 320)]:
        desktop.do("windowsize", "--sync", desktop.window, width, height)
        runner.wait_until(lambda: client.resource("Screen")["width"] == width)  # noqa: B023
        runner.wait_until(lambda: len(desktop.where(RED)[0]) == approx((height / 2) ** 2, rel=0.06))  # noqa: B023

    desktop.do("keydown", "w")
    runner.wait_until(lambda: "key_w" in desktop.controls())
    screen, tick = client.resource("Screen"), client.status().tick
    runner.kill("renderer")
    desktop.do("keyup", "w")
    runner.wait_until(lambda: "key_w" not in desktop.controls() and client.status().tick > tick)
    runner.wait_until(lambda: shows_square(160))
    assert client.resource("Screen") == screen
    desktop.focus()
    desktop.do("keydown", "s")
    runner.wait_until(lambda: "key_s" in desktop.controls())


def test_what_moves_is_shown_between_ticks_unless_it_snaps(runner, desktop):
    moving = {"Collider": {}, "Body": {"kinematic": True, "velocity": [2, 0, 0]}}
    things = [
        at(0, 2) | flat(RED) | moving,
        at(0, 0) | {"Sprite": {"color": [*GREEN, 1]}} | moving,
        at(0, -2) | flat(BLUE) | moving | {"Snap": {}},
    ]
    runner.set([FLAT_CAMERA, *things], ["renderer", "physics"], "tick_rate = 1", DARK)
    client = desktop.start("--paused")
    client.step()

    def lags():
        """How many pixels the first two are behind the third."""
        seen = pixels_of(ImageGrab.grab(xdisplay=desktop.display))
        edges = [np.argmax(mask_of(seen, color).any(axis=0)) for color in (RED, GREEN, BLUE)]
        return edges[2] - edges[0], edges[2] - edges[1]

    runner.wait_until(lambda: len(desktop.where(BLUE)[0]) and lags() == (0, 0))
    # So slowly that no second tick comes.
    client.resume(speed=0.001)
    runner.wait_until(lambda: lags()[0] > 35)
    client.resume(speed=0.25)

    def is_midway():
        mesh, sprite = lags()
        return 10 < mesh < 30 and abs(mesh - sprite) <= 1

    runner.wait_until(is_midway)


def test_a_click_chooses_a_button_and_a_recording_repeats_it(runner, desktop):
    game = runner.game
    button = {"kind": "button", "text": "Leave", "color": "#0000ff", "effects": [{"kind": "quit"}]}
    game.write(
        "data/views.json",
        str([{"id": "main", "anchor": "bottom_right", "widgets": [button]}]).replace("'", '"'),
    )
    runner.set([FLAT_CAMERA], settings='ui = "main"', resources=DARK)
    client = desktop.start("--record", game.path / "a.rec", "--report", game.path / "first.json")
    desktop.do("windowmove", "--sync", desktop.window, 0, 0)
    desktop.do("windowsize", "--sync", desktop.window, 500, 400)
    runner.wait_until(
        lambda: (
            len(desktop.where(BLUE)[1])
            and 450 < desktop.where(BLUE)[1].max() < 500
            and desktop.where(BLUE)[0].max() > 380
        )
    )
    rows, columns = desktop.where(BLUE)
    desktop.do("mousemove", int(columns.mean()), int(rows.mean()), "click", 1)
    running, runner.running = runner.running, None
    client.close()
    assert "validation:" not in running.wait().output

    game.holm(
        "run",
        "--input",
        game.path / "a.rec",
        "--ticks",
        100_000,
        "--headless",
        "--report",
        game.path / "second.json",
    )
    assert game.read("second.json").split("\n")[1:3] == game.read("first.json").split("\n")[1:3]


def test_a_host_plays_with_its_own_keys_and_a_guest_gets_its_scene(runner, desktop):
    runner.set([FLAT_CAMERA, at(2, 1) | flat(RED)], plugins=["renderer", "net"])
    host = desktop.start("--serve", 0)
    port = runner.wait_until(lambda: host.resource("NetServer")["port"])
    guest = Client(runner.game, port, "Bea")
    desktop.do("keydown", "w")

    def holders():
        rows = runner.running.query("Player", "Input")
        held = {each["player.Player"]["number"]: each["input.Input"]["controls"] for each in rows}
        return {number: "key_w" in str(controls) for number, controls in held.items()}

    runner.wait_until(lambda: holders() == {1: True, 2: False})
    [place] = guest.until(lambda: list(guest.game.query("Transform", "Mesh")["Transform"]))
    assert list(place["position"][:2]) == [2, 1]
    assert len(desktop.where(RED)[0]) > 0


def test_a_pads_buttons_go_by_position_and_the_compositor_is_not_bypassed(runner, desktop):
    library, pad = runner.game.path / "pad.so", runner.game.path / "pad"
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "sdl2"], text=True).split()
    source = Path(__file__).with_name("virtual_pad.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library, *flags], check=True)
    runner.set([FLAT_CAMERA]).game.holm("build")
    desktop.start(env={"LD_PRELOAD": str(library), "VIRTUAL_PAD": str(pad)})

    def held():
        return {name: value for name, value in desktop.controls().items() if "pad" in name}

    for state, wanted in [
        ("0 0", {"pad_south": 1}),
        ("1 32767", {"pad_east": 1, "pad_left_y": -1}),
    ]:
        pad.write_text(state)
        runner.wait_until(lambda: len(held()) == len(wanted))  # noqa: B023
        assert held() == wanted
    pad.unlink()
    runner.wait_until(lambda: not held())

    asked = runner.game.launch("xprop", "-display", desktop.display, "-id", desktop.window)
    properties = asked.wait().output
    assert "_NET_WM_PID" in properties and "BYPASS_COMPOSITOR" not in properties


@pytest.mark.parametrize("scale", [1, 2])
def test_a_window_on_wayland_has_real_pixels_also_after_a_kill(runner, desktop, weston, scale):
    compositor, env = weston(
        "--backend=x11-backend.so", f"--scale={scale}", env={"DISPLAY": desktop.display}
    )
    client = runner.set([FLAT_CAMERA, at(scale=5) | flat(RED)], resources=DARK).start(
        "--seed", 0, env=env
    )
    for _ in range(2):
        runner.wait_until(lambda: client.resource("Statistics")["pictures"] > 10)
        screen = client.resource("Screen")
        assert (screen["width"], screen["height"]) == (320 * scale, 200 * scale)
        assert mask_of(runner.picture(), RED).sum() == (100 * scale) ** 2
        runner.kill("renderer")
        runner.running.wait_for_ticks(2)

    # As for a hidden window, it asks for no more pictures.
    runner.wait_until(lambda: client.resource("Statistics")["pictures"] > 10)
    compositor.send_signal(signal.SIGSTOP)
    try:
        runner.running.wait_for_ticks(20)
        assert mask_of(runner.picture(), RED).any()
    finally:
        compositor.send_signal(signal.SIGCONT)


def test_the_mouse_and_keys_are_right_on_a_dense_wayland_display(runner, desktop, weston):
    sizes = "--scale=2", "--width=320", "--height=240"
    _, env = weston(
        "--backend=x11-backend.so",
        "--shell=kiosk-shell.so",
        *sizes,
        env={"DISPLAY": desktop.display},
    )
    # At half a unit of the desktop, the stripe is there only with real pixels.
    stripe = at(4 + 1 / 96, scale=[1 / 48, 5, 1]) | flat(GREEN)
    runner.set([FLAT_CAMERA, at(2, 2.5) | flat(RED), stripe], resources=DARK)
    runner.start("--seed", 0, env=env)
    runner.wait_until(lambda: len(desktop.where(RED)[0]) == 48**2)
    assert len(desktop.where(GREEN)[0]) == 240
    rows, columns = desktop.where(RED)
    desktop.do("mousemove", int(columns.mean()), int(rows.mean()), "mousedown", 1, "keydown", "w")
    runner.wait_until(lambda: {"mouse_left", "key_w"} <= desktop.controls().keys())
    pointer = [desktop.controls()[name] for name in ("mouse_x", "mouse_y")]
    assert pointer == approx([0.3, 0.5], abs=0.01)


def test_a_compositor_with_no_input_is_named_and_the_game_goes_on(runner, weston):
    runner.set([FLAT_CAMERA]).start("--seed", 0, env=weston("--backend=headless-backend.so")[1])
    runner.running.wait_for_ticks(2)
    assert "no compositor with a seat for input" in runner.close()


def test_the_window_loads_ahead_pictures_a_save_and_stays_through_a_load(runner, desktop, tmp_path):
    runner.set([FLAT_CAMERA, at() | flat(RED)])
    (runner.game.path / "assets").mkdir()
    Image.new("RGB", (4, 4)).save(runner.game.path / "assets/a.png")
    client = desktop.start()
    client.events("Preloaded")
    client.set(None, "Preload", {"assets": ["a.png", "none.glb", "boom.ogg"]})
    runner.wait_until(lambda: client.resource("Loading")["done"] == 3)
    assert len(client.events("Preloaded")) == 1
    runner.running.wait_for_text('the model "none.glb" cannot be used')

    desktop.do("keydown", "w")
    runner.wait_until(lambda: "key_w" in desktop.controls())
    client.save("user:slot")
    picture = tmp_path / "data/test/slot.png"
    runner.wait_until(picture.exists)
    assert mask_of(pixels_of(Image.open(picture)), RED).any()
    desktop.do("keyup", "w")
    client.set(client.query("Material").entities[0], "Material", {"color": [*GREEN, 1]})
    runner.wait_until(lambda: len(desktop.where(GREEN)[0]))

    renderer = client.status().plugins["renderer"].pid
    client.load("user:slot")
    runner.wait_until(lambda: len(desktop.where(RED)[0]) and "key_w" not in desktop.controls())
    assert client.status().plugins["renderer"].pid == renderer
    assert client.resource("Screen")["has_window"]
