"""What animation costs, for ./dev bench. docs/performance.md has the method.

An argument names a model to use in place of the generated one.
"""

import ctypes
import shutil
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
from holm import control
from shipped import report

from fixtures.fault_injection import kernel_of
from fixtures.games import scratch_game
from fixtures.gltf_writer import Gltf
from fixtures.scenes import at

FOXES = 1000


def write_fox(path):
    """As large as the fox of the glTF samples: 26 nodes, 24 joints, 21 channels, 576 triangles."""
    rng, model = np.random.default_rng(1), Gltf()
    joints = [model.node("bone 0", model.node("root"))]
    for n in range(1, 24):
        joints.append(
            model.node(f"bone {n}", joints[0 if n % 5 == 1 else -1], translation=[0, 0.1, 0])
        )
    corners = rng.uniform(-0.5, 0.5, (576, 1, 3)) + rng.uniform(-0.05, 0.05, (576, 3, 3))
    weighted = {"JOINTS_0": rng.integers(24, size=(1728, 4)), "WEIGHTS_0": [[0.25] * 4] * 1728}
    mesh = model.mesh(model.primitive(corners.reshape(-1, 3), **weighted))
    model.node("fox", mesh=mesh, skin=model.skin(joints))
    times = np.arange(18) / 24
    angles = [0.3 * np.sin(times * 8.87 + n) for n in range(20)]
    turns = [np.transpose([np.sin(each), 0 * each, 0 * each, np.cos(each)]) for each in angles]
    channels = [
        (joint, "rotation", times, keys) for joint, keys in zip(joints, turns, strict=False)
    ]
    model.clip("Walk", (joints[0], "translation", times, rng.uniform(0, 0.1, (18, 3))), *channels)
    model.save(path)


def process_seconds(pid):
    """With those of its threads that have ended."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def render_thread_seconds(pid):
    """The driver's threads inherit its name, and come after it."""
    tasks = sorted(Path(f"/proc/{pid}/task").iterdir(), key=lambda task: int(task.name))
    own = next(task for task in tasks if (task / "comm").read_text() == "render\n")
    return int((own / "schedstat").read_text().split()[0]) / 1e9


def measure(game, things, plugins=("animation",), pictures=0):
    """Milliseconds of processor time, for a whole tick and for preparing a picture."""
    game.configure("[options.renderer]\nwidth = 64\nheight = 64", things, plugins)
    run = game.start("--headless", "--paused")
    with control.attach(game.path) as client:
        client.step(60)
        time.sleep(2)  # Spare processes load.
        plugins = client.status().plugins
        pids = [kernel_of(run), *(plugin.pid for plugin in plugins.values())]
        ticks, preparing = [], []
        for _ in range(9):
            before = sum(map(process_seconds, pids))
            client.step(200)
            ticks.append((sum(map(process_seconds, pids)) - before) * 5)
        renderer = plugins["renderer"].pid
        for _ in range(pictures):
            before = render_thread_seconds(renderer) if preparing else 0
            client.screenshot(game.path / "picture.png")
            client.step()
            found = client.resource("Statistics")
            assert found["visible_meshes"] == len(things)
            preparing.append(found["take_ms"] + (render_thread_seconds(renderer) - before) * 1000)
    run.stop()
    return median(ticks), median(preparing or [0])


def main(game):
    write_fox(game.path / "assets/fox.glb")
    if sys.argv[1:]:
        shutil.copy(sys.argv[1], game.path / "assets/fox.glb")
    fox = {"Mesh": {"model": "fox.glb"}}
    foxes = [
        {
            "components": at(n % 40 - 20, n // 40 - 12, -60)
            | fox
            | {"Animation": {"clip": "Walk", "time": n / 1400}}
        }
        for n in range(FOXES)
    ]
    tick, picture = measure(game, foxes, pictures=15)
    picture -= measure(game, foxes[:1], pictures=15)[1]
    both = tick + picture
    is_met = report(
        "1,000 foxes: a tick and their poses in a picture", f"{both:.2f} ms", "2 ms", both < 2
    )
    report("  the tick", f"{tick:.2f} ms")

    crowd = [{"count": 200_000, "components": at() | {"Mesh": {}, "Material": {}}}]
    swing = {"field": "Transform.position[1]", "to": [1], "repeat": -1, "curve": "sine"}
    report("200,000 still entities: a tick", f"{measure(game, crowd, ['renderer'])[0]:.2f} ms")
    report("  with the package", f"{measure(game, crowd)[0]:.2f} ms")
    for count in (1, 1000):
        tweens = {"count": count, "components": at() | {"Tween": swing}}
        report(f"  and tweens: {count:,}", f"{measure(game, [*crowd, tweens])[0]:.2f} ms")
    return is_met


if __name__ == "__main__":
    with scratch_game() as scratch:
        status = not main(scratch)
    sys.exit(status)
