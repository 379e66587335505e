"""A device that runs out of memory, is lost, or would compile shaders again and again."""

import subprocess
from pathlib import Path

import pytest
from holm import control

from fixtures.scenes import (
    DARK,
    FLAT_CAMERA,
    GREEN,
    RED,
    at,
    color_at,
    flat,
    mask_of,
    on_lavapipe,
    png_of,
)


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    library = tmp_path_factory.mktemp("device") / "failing.so"
    source = Path(__file__).with_name("failing_device.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", source, "-o", library], check=True)
    return {"LD_PRELOAD": str(library)}


def test_with_too_little_memory_the_picture_is_plainer(runner, failing):
    runner.put("large.png", png_of([[GREEN]], 2048))
    cube = at(scale=2) | {"Mesh": {}, "Material": {"texture": "large.png", "unlit": True}}
    runner.set([FLAT_CAMERA, cube, at() | {"Sun": {}}], resources=DARK)
    runner.start(env=failing | {"MEMORY_LIMIT": str(30 << 20)})
    assert mask_of(runner.picture(), GREEN).sum() == 1600
    assert runner.statistics()["quality"] == "low"
    said = runner.close()
    assert "is out of memory, so the quality is now low" in said
    assert "is out of memory, so textures are halved" in said

    client = runner.start(env=failing | {"MEMORY_LIMIT": "1000"})
    with pytest.raises(control.GameError, match="the graphics device is out of memory"):
        runner.picture()
    client.step()
    assert client.status().plugins["renderer"].restarts == 0


def test_a_lost_device_is_started_anew_in_the_same_window(runner, desktop, failing):
    loss = runner.game.path / "loss"
    runner.set([FLAT_CAMERA, at(scale=2) | flat(RED)], resources=DARK)
    client = desktop.start(env=failing | {"LOSS_FILE": str(loss)})
    [cube] = client.query("Mesh").entities
    for count, color in enumerate([GREEN, RED] * 2, 1):
        loss.touch()
        runner.running.wait_for_text(
            "the graphics device is lost, and is started anew", count=count
        )
        client.set(cube, "Material", {"color": [*color, 1]})
        runner.wait_until(lambda: len(desktop.where(color)[0]) > 1400)  # noqa: B023
    assert client.status().plugins["renderer"].restarts == 0

    runner.start(env=failing | {"LOSS_FILE": str(loss)})
    loss.touch()
    assert color_at(runner.picture(), 0, 0) == RED
    assert not loss.exists()


def test_lavapipe_compiles_nothing_for_a_second_picture(runner, failing):
    types = 'import holm\n@holm.component(attributes={"shader": "a.glsl"})\nclass Blink: pass'
    runner.game.add_package("fx", {"plugin.py": types})
    shader = """
        void vertex(inout Vertex v) {
            if (TIME > 9) v.position = sin(v.position * v.uv.x) * exp(v.normal);
        }
        void surface(inout Surface s) { if (TIME > 9) discard; }"""
    runner.put("a.glsl", shader.encode())
    runner.put("sky.png", [[GREEN]])
    things = [
        {"Mesh": {}},
        {"Mesh": {}, "Blink": {}},
        {"Sun": {}},
        {"PointLight": {}},
        {"Text": {"text": "a"}},
        {"Emitter": {"prewarm": True}},
    ]
    environment = {"bloom": 1, "occlusion": 1, "sky_image": "sky.png"}
    runner.set(
        [FLAT_CAMERA, *(at(n) | each for n, each in enumerate(things))],
        ["particles", "fx"],
        resources={"Environment": environment},
    )
    compiles = runner.game.path / "compiles"
    runner.start(env=failing | {"COMPILES_FILE": str(compiles)} | on_lavapipe()).step(5)
    runner.picture()
    assert "vs_variant" in compiles.read_text()
    compiles.write_text("")
    runner.picture()
    assert compiles.read_text() == ""
    assert "cannot be used" not in runner.close()
