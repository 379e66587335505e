"""Games of the shipped packages, steered tick by tick, and their pictures."""

import contextlib
import fcntl
import json
import os
import signal

import numpy as np
from holm import control
from PIL import Image

from games import wait_until

RED, GREEN, BLUE, WHITE, BLACK = [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]
MAGENTA = [1, 0, 1]

# With it, a unit is 20 pixels of a picture that is 200 high, and the origin is in the middle.
FLAT_CAMERA = {"Transform": {"position": [0, 0, 10]}, "Camera": {"projection": "orthographic"}}
DARK = {"Environment": {"sky": BLACK, "horizon": BLACK, "ambient": BLACK}}


def at(x=0, y=0, z=0, rotation=(0, 0, 0), scale=1):
    scale = [scale] * 3 if np.isscalar(scale) else scale
    return {"Transform": {"position": [x, y, z], "rotation": rotation, "scale": scale}}


def flat(color, **mesh):
    return {"Mesh": mesh, "Material": {"color": [*color, 1], "unlit": True}}


def pixels_of(image):
    """From 0 to 1."""
    return np.asarray(image.convert("RGB")) / 255


def color_at(picture, x, y):
    """At a place in the world, under FLAT_CAMERA."""
    height, width, _ = picture.shape
    return picture[int(height / 2 - y * height / 10), int(width / 2 + x * height / 10)].tolist()


def mask_of(picture, color):
    return np.abs(picture - color).max(axis=2) < 0.02


@contextlib.contextmanager
def held_back(path):
    """Whoever opens the file waits until the block ends. It gives a test of whether anyone does."""
    with open(path, "rb") as file:
        # The signal for a lease is SIGIO otherwise, which would end this process.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield lambda: fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK


class Stage:
    def __init__(self, game):
        self.game = game
        self.running = None
        self.client = None

    def set(self, entities, plugins=("renderer",), settings="", resources=None, renderer=""):
        """An entity is its components, or an entry of a scene."""
        entries = [each if "components" in each else {"components": each} for each in entities]
        if renderer is not None:
            size = "" if "width" in renderer else "width = 320\nheight = 200\n"
            settings += f"\n[options.renderer]\nvalidate = true\n{size}{renderer}"
        self.game.configure(settings, [], plugins)
        scene = {"entities": entries, "resources": resources or {}}
        self.game.write("scenes/start.json", json.dumps(scene))
        return self

    def start(self, *flags, env=None):
        """Paused and headless, unless there are flags."""
        self.close()
        self.running = self.game.start(*flags or ["--headless", "--paused"], env=env)
        self.client = control.attach(self.game.path)
        return self.client

    def picture(self):
        file = self.game.path / "picture.png"
        self.client.screenshot(file)
        return pixels_of(Image.open(file))

    def statistics(self):
        self.client.step()
        return self.client.resource("Statistics")

    def values(self, component, *others):
        """Of each entity that has them all."""
        rows = self.running.query(component, *others)
        return [v for each in rows for name, v in each.items() if name.endswith("." + component)]

    def kill(self, plugin):
        """Returns once a new process has taken its place."""
        old = self.client.status().plugins[plugin].pid
        os.kill(old, signal.SIGKILL)

        def is_back():
            now = self.client.status().plugins[plugin]
            return now.pid not in (None, old) and now.state == "running"

        wait_until(is_back)

    def close(self):
        """Returns all that the game has printed."""
        running, self.running = self.running, None
        if not running:
            return ""
        self.client.close()
        output = running.stop().output
        assert "validation:" not in output
        return output
